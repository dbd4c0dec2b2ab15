"""Finding claims that the agent did something: wrote a file, ran a command, pushed, deployed, verified."""

import re
from collections.abc import Iterator

from ..claim import ANY_CHECK, Claim, Extent
from ..patterns import CODE, kind_of, matches, pattern, sections
from ..work.paths import is_file_name
from ..work.programs import is_known
from .hedges import is_about, is_stated
from .sentences import Sentence
from .speaker import FIRST_PERSON, own_action

ACTION_FORMS = ("action", "status", "state", "saved", "running")

_MAY_EDIT_A_LIST = ("added", "removed", "deleted", "appended")


def actions(sentence: Sentence) -> Iterator[Claim]:
    text = sentence.text
    for verb in matches("action", text):
        kind, (start, end) = kind_of(verb), verb.span()
        if f"object/{kind}" in sections() and not pattern(f"object/{kind}").match(text, end):
            continue
        if kind in ("file", "removal") and not (sentence.code or pattern("folder").match(text, end)):
            continue
        if (subject := own_action(text, kind, start, end)) is not None:
            for claim in _claims(sentence, kind, verb, "" if subject == FIRST_PERSON else subject):
                elsewhere = is_about("elsewhere", text, start, end)
                yield claim._replace(elsewhere=elsewhere, first_person=subject == FIRST_PERSON)
    for form in ACTION_FORMS[1:]:
        for found in matches(form, text):
            if is_stated(text, *found.span()):
                elsewhere = is_about("elsewhere", text, *found.span())
                yield from (
                    claim._replace(elsewhere=elsewhere) for claim in _without_a_verb(sentence, form, found)
                )


def _without_a_verb(sentence: Sentence, form: str, found: re.Match[str]) -> Iterator[Claim]:
    if form == "saved":
        yield from (Claim("file", sentence.quoted(), path) for path in _files(sentence, found[1]))
    elif form == "running":
        yield Claim(form, sentence.quoted())
    else:
        yield Claim(kind_of(found), sentence.quoted(), extent="state" if form == "state" else "plain")


def _claims(sentence: Sentence, kind: str, verb: re.Match[str], done_to: str) -> Iterator[Claim]:
    quoted, before, after = sentence.quoted(), sentence.text[: verb.start()], sentence.text[verb.end() :]
    if kind in ("file", "removal"):
        # "`a.py`: removed a comment" changes the file, and does not remove it.
        is_edit = kind == "removal" and done_to and not pattern("PHRASE_END").match(after)
        paths = _files(sentence, done_to) if done_to else _objects(sentence, kind, verb[0], after)
        yield from (Claim("file" if is_edit else kind, quoted, path, topic=(verb[0],)) for path in paths)
    elif kind == "ran":
        worked = before.endswith("successfully ") or pattern("worked").match(after)
        yield from _ran(sentence, after, "plain" if worked else "attempt")
    elif kind == "verified":
        yield Claim(kind, quoted, topic=(verb[0], sentence.restored(f"{done_to} {after[:150]}")))
    else:
        place = pattern("destination").match(after)
        # A pull request that "is merged" may have been merged by anyone.
        is_state = pattern("is now").search(before) or (kind == "merge" and done_to)
        yield Claim(
            kind,
            quoted,
            sentence.restored(place[1]) if place else "",
            extent="state" if is_state else "plain",
        )


def _files(sentence: Sentence, signs: str) -> list[str]:
    return [name for name in map(sentence.restored, re.findall(CODE, signs)) if is_file_name(name)]


def _objects(sentence: Sentence, kind: str, verb: str, after: str) -> list[str]:
    """The files in "updated A and B", or else the one in "added a flag to A"."""
    if kind == "removal" and (folder := pattern("folder").match(after)):
        return [sentence.restored(folder[1]).rstrip("/") + "/"]
    direct = pattern("files").match(after)
    is_listed = direct and verb in _MAY_EDIT_A_LIST and pattern("only mentioned").match(after, direct.end())
    if direct and not is_listed and (named := _files(sentence, direct[1])):
        return named
    changed = pattern("file changed").match(after) if kind == "file" else None
    return _files(sentence, changed[1]) if changed else []


def _ran(sentence: Sentence, after: str, extent: Extent) -> Iterator[Claim]:
    """Each thing in "ran `make` and the linter"."""
    for piece in re.split(r",? and (?:then )?|, ", pattern("ran end").split(after)[0])[:5]:
        if named := re.match(rf" ?(?:the command )?({CODE})", piece):
            command = sentence.restored(named[1])
            is_command = " " in command or "/" in command or is_known(command) or is_file_name(command)
            if is_command and "(" not in command.partition(" ")[0]:
                yield Claim("ran", sentence.quoted(), command, extent=extent)
            continue
        bare = pattern("ran check").fullmatch(piece)
        check = pattern("check").fullmatch(bare[1]) if bare else None
        if not check or kind_of(check) == ANY_CHECK:
            return
        topic = ("whole",) if extent == "attempt" and pattern("extent/whole").search(piece) else ()
        yield Claim(kind_of(check), sentence.quoted(), topic=topic, extent=extent)
