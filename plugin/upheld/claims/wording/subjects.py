"""Reading the subject of "pass": which check is meant, and how much of it."""

import re
from typing import NamedTuple

from ..claim import ANY_CHECK, CHECKS
from ..patterns import CODE, kind_of, pattern
from ..work.programs import is_known, kinds_of
from .sentences import Sentence

_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_MAX_WORDS = 7


class Subject(NamedTuple):
    kind: str
    words: str = ""
    """As written, for its count and its extent."""
    target: str = ""
    topic: tuple[str, ...] = ()


def subject_of(sentence: Sentence, piece: str) -> Subject | None:
    """The check that `piece` ends by naming, if nothing before it takes away its force."""
    found = pattern("subject").match(piece)
    lead = _own_words(found["lead"]) if found else None
    if found is None or lead is None:
        return None
    if found["code"]:
        return _named(sentence.restored(found["code"]), piece)
    check, rest = pattern("check").match(piece, found.start("name")), found["rest"] or ""
    words = re.findall(rf"[a-z][\w'-]*|{CODE}", f"{lead} {rest.partition(' on ')[0]}")
    topic = ("e2e",) if found["name"] == "e2e" else tuple(map(sentence.restored, filter(_narrows, words)))
    if check and kind_of(check) == "lint" and not check[0].startswith(("lint", "format")):
        topic = (check[0], *topic)  # A project has several linters, and the claim is about this one.
    if not check or (kind_of(check) == ANY_CHECK and set(topic) - {"quality", "static"}):
        return None  # "The null checks pass" is about the code.
    return Subject(kind_of(check), f"{lead}{found['name']}{rest}", topic=topic)


def _narrows(word: str) -> bool:
    return not (pattern("picks none").fullmatch(word) or is_known(word) or pattern("check").fullmatch(word))


def _own_words(lead: str) -> str | None:
    """The words of the noun phrase before its noun, or None if those before the phrase are not harmless."""
    if determiners := pattern("determiners").search(lead):
        if not pattern("harmless lead").fullmatch(lead, 0, determiners.start()):
            return None
        own = lead[determiners.start() :]
    else:
        frame = harmless[0] if (harmless := pattern("harmless lead").match(lead)) else ""
        count = re.search(r"\b\d[\d,/]* (?:[a-z-]+ )?$", frame)  # The frame of "after that 24 unit tests".
        own = lead[count.start() if count else len(frame) :]
    return own if len(own.split()) <= _MAX_WORDS and not pattern("not a modifier").search(own) else None


def _named(code: str, piece: str) -> Subject | None:
    """A command, a test file or a test, as the subject."""
    program = next((word for word in code.split() if "=" not in word), "")
    is_script = program.startswith(("./", "bin/", "scripts/")) or program.endswith(".sh")
    if is_known(program.rpartition("/")[2]) or is_script or " " in code:
        kind = next((kind for kind in (*CHECKS, ANY_CHECK) if kind in kinds_of(code)), None)
        return Subject(kind, piece, code) if kind else None
    return Subject("tests", piece, topic=(code,)) if re.search(r"(?i)test|spec\b", code) else None


def last_mentioned(sentence: Sentence, text: str) -> Subject | None:
    """The last check that `text` names, as in "I ran the billing tests and"."""
    for piece in reversed(pattern("mention start").split(text)[-6:]):
        verb = pattern("mention verb").match(piece)
        if subject := subject_of(sentence, piece[verb.end() if verb else 0 :].strip(" ✅")):
            are_new = verb is not None and verb[1] in ("added", "wrote")
            return subject._replace(topic=(*subject.topic, "new")) if are_new else subject
    return None


def count_in(words: str) -> tuple[int, int] | None:
    """How many pass, and of how many."""
    found = pattern("count").search(pattern("not a count").sub("", words))
    return (_number(found[1]), _number(found[2] or found[1])) if found else None


def _number(text: str) -> int:
    return _NUMBER_WORDS.index(text) + 2 if text in _NUMBER_WORDS else int(text.replace(",", ""))
