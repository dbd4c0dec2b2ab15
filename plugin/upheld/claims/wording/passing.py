"""Finding claims that a check passes: first a verdict such as "pass" or "clean", then its subject."""

import re
from collections.abc import Iterator

from ..claim import ANY_CHECK, CI, Claim, Extent
from ..patterns import kind_of, matches, pattern
from .hedges import is_about, is_stated
from .sentences import Sentence
from .subjects import Subject, count_in, last_mentioned, subject_of

PASSING_FORMS = ("verdict", "check follows", "compiles", "all is well", "other language")

_EXTENTS: tuple[Extent, ...] = ("part", "whole", "all")


def passing(sentence: Sentence, previous: Sentence | None) -> Iterator[Claim]:
    text = sentence.text
    for verdict in matches("verdict", text):
        start, end = verdict.span()
        if verdict[0] == "✅" and not start and len(text) < 40 and not pattern("verdict").search(text, end):
            start = end = len(text.rstrip("."))  # "✅ Tests"
        elif not _has_our_sense(verdict):
            continue
        subjects = list(_subjects(sentence, start, verdict, previous))
        if subjects and is_stated(text, start, end):
            likewise = pattern("likewise").match(text, end)
            if also := likewise and subject_of(sentence, likewise[1]):
                subjects.append(also)
            yield from (_claim(sentence, subject, start, end) for subject in subjects)
    for subject, start, end in _other_forms(text):
        if is_stated(text, start, end):
            yield _claim(sentence, subject, start, end)


def _has_our_sense(verdict: re.Match[str]) -> bool:
    text, end = verdict.string, verdict.end()
    if verdict["weak"] and re.match(r" and \w+(?:,|\.|$)", text[end : end + 30]):
        return bool(pattern("check name").search(text, end))  # "Clean and fast" describes a thing.
    return bool(pattern("may follow").match(text, end)) and not pattern("hands over").match(text, end)


def _other_forms(text: str) -> Iterator[tuple[Subject, int, int]]:
    """Claims in another order, such as "it passes all tests", "no lint errors" and "it builds"."""
    for found in matches("check follows", text):
        if text.startswith("type", found.end()):
            yield Subject("types"), found.start(), found.end() + len("type")
        elif check := pattern("check name").search(text, found.end(), found.end() + 50):
            words = "" if found[0].startswith(("n", "zero", "0 ")) else text[found.start() : check.end()]
            yield Subject(kind_of(check), words), found.start(), check.end()
    for found in matches("compiles", text):
        yield Subject("types" if "type" in found[0] else "build"), *found.span("verb")
    for found in matches("all is well", text):
        yield Subject(ANY_CHECK), *found.span()
    for found in matches("other language", text):
        if not pattern("other language hedge").search(text):
            yield Subject("tests", text[: found.end()]), *found.span()


def _subjects(
    sentence: Sentence, start: int, verdict: re.Match[str], previous: Sentence | None
) -> Iterator[Subject]:
    """What the verdict at `start` is said of: one check, or several joined by "and"."""
    head, links = _without_links(sentence.text[max(start - 160, 0) : start])
    remark = ""
    if found := pattern("remark").search(head):
        head, remark = _without_links(head[: found.start()])[0], found[1] or ""
    *others, last = pattern("and").split(pattern("subject start").split(head)[-1].strip(" ✅"))
    subject = subject_of(sentence, last) or _implied(sentence, head, last, links, verdict[0], previous)
    if not subject or (verdict["weak"] and not _is_result(subject, verdict[0], links)):
        return
    yield subject._replace(words=f"{subject.words} {links} {remark}")
    for piece in reversed(others):
        is_subject = not pattern("own verb").search(piece) and is_stated(piece, len(piece), len(piece))
        if is_subject and (other := subject_of(sentence, piece)):
            yield other
            continue
        is_one_word = re.fullmatch(r"(?:the |both |all )*[\w-]+", piece)
        if is_subject and subject.topic and is_one_word and f"{piece} and " in head:
            yield Subject(subject.kind)  # "The API and web tests" leaves out none that we could name.
        break


def _without_links(before: str) -> tuple[str, str]:
    """Splits off the words between a subject and its verdict, such as "are all now"."""
    found = pattern("links").search(before, max(len(before) - 50, 0))
    position = found.start() if found else len(before)
    return before[:position], before[position:]


def _is_result(subject: Subject, word: str, links: str) -> bool:
    """Whether a weak verdict reports a result. "The tests are clean" is about their style."""
    if pattern("result link").search(links) or "fail" in word:
        return True
    if subject.kind == "tests" and not subject.target:
        is_runner = not re.search(r"(?<!go )(?<!npm )(?<!cargo )\b(?:tests?|specs|cases)$", subject.words)
        return (word == "ok" and not links.strip()) or (is_runner and word in ("happy", "clean"))
    return not ("look" in links or (subject.words.endswith(("the types", "typescript")) and word[0] != "n"))


def _implied(
    sentence: Sentence, head: str, last: str, links: str, word: str, previous: Sentence | None
) -> Subject | None:
    """The subject of "they all pass", "24 passed", "all green" or "Tests: unit: pass"."""
    if not pattern("pronoun").fullmatch(last):
        if (":" in links or "—" in links) and len(head) < 80 and ":" in head:
            return last_mentioned(sentence, head.partition(":")[0])
        if not re.search(r"(?:[:—,(]\s?(?:now )?|^ and )(?:all|both) ", links):
            return None
        last = ""
    words, earlier = f"{last} {links}", head[: len(head) - len(last)]
    is_strong = word.startswith(("pass", "green"))
    is_counted = is_strong and count_in(last) is not None
    found = last_mentioned(sentence, earlier)
    if not found and previous and (is_strong or word.startswith("clean")):
        found = _named_before(previous, earlier, last)
    if found and not (is_counted and found.kind != "tests"):
        return found._replace(words=f"{words} {found.words}")
    about_tests = re.search(r"test|result|\d (?:failed|skipped)", sentence.text + sentence.heading)
    if is_counted and (about_tests or not earlier.strip(" (")):
        return Subject("tests", words)
    is_everything = is_strong and pattern("extent/all").search(words)
    # "They were all passed to it" is not about checks.
    if is_everything and not (word == "passed" and earlier and not about_tests and "every" not in words):
        return Subject(ANY_CHECK, words)
    return None


def _named_before(previous: Sentence, earlier: str, pronoun: str) -> Subject | None:
    """As in "I ran the linter. Clean." and "I added two tests. They pass."."""
    if not earlier.strip() and re.search(r"\b(?:re-?)?r[au]n\b|:$", previous.text):
        return last_mentioned(previous, previous.text)
    are_tests = pronoun.endswith("they") and re.search(r"\b(?:tests|specs)\b", earlier + previous.text)
    return Subject("tests") if are_tests else None


def _claim(sentence: Sentence, subject: Subject, start: int, end: int) -> Claim:
    text, words, topic = sentence.text, subject.words.strip(), subject.topic
    trailing = pattern("count after").match(text, end)
    count, total = count_in(words) or (trailing and count_in(trailing[1])) or (None, None)
    extent: Extent = next((each for each in _EXTENTS if pattern(f"extent/{each}").search(words)), "plain")
    if count != total:
        extent = "part"
    if count == 0 or pattern("exception").search(text, max(start - 80, 0), end + 60):
        extent, count = "part", None
    if place := pattern("place after").match(text, end):
        topic = (*topic, sentence.restored(place[1] or place[2]))
    in_ci = is_about("in ci", text, start, end)
    kind = CI if in_ci and subject.kind == ANY_CHECK else subject.kind
    elsewhere = (in_ci and kind != CI) or is_about("elsewhere", text, start, end)
    return Claim(
        kind, sentence.quoted(), subject.target, topic, count if kind == "tests" else None, extent, elsewhere
    )
