"""Finding claims that a check passes. A word such as "pass" or "clean" is found first, then its subject."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from .claim import CHECKS, Claim
from .mood import is_elsewhere, is_stated
from .programs import ANY_CHECK, is_known, kinds_of
from .prose import SPAN, Sentence

_NOUNS = {
    "tests": r"test[ -]?(?:suites?|cases?|runs?|files?|results?|status)|(?:unit|doc)?tests?|specs?|suites?|e2e"
    r"|pytest|jest|vitest|rspec|mocha|phpunit|playwright|cypress|ctest|tox|testing|examples?(?<=\d examples)",
    "lint": r"lint(?:ing|ers?|s)?|ruff|eslint|flake8|pylint|clippy|rubocop|golangci-lint|shellcheck|prettier"
    r"|formatter|format(?:ting)?(?= check)|vet|pre-commit(?: hooks?)?|biome",
    "types": r"type[ -]?check(?:s|ing|ers?)?|types|mypy|pyright|tsc|typescript",
    "build": r"builds?|compil(?:ation|er|e)",
    ANY_CHECK: r"checks|ci|pipeline",
}
_NOUN = "|".join(f"(?P<{kind}>{nouns})" for kind, nouns in _NOUNS.items())
_ANY_NOUN = "|".join(_NOUNS.values())
NOUN = re.compile(rf"\b(?:{_NOUN})\b")
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve".split()
_NUMBER = rf"\d{{1,3}}(?:,\d{{3}}){{1,2}}|\d{{1,7}}|{'|'.join(_NUMBER_WORDS)}"
_COUNT = re.compile(rf"(?<![\w.#/-])({_NUMBER})(?: ?(?:/|of|out of) ?(?:the )?({_NUMBER}))?(?![\w%-]|\.\d)")
_WITHOUT = r"with(?:out| no| zero| 0) (?:any )?(?:errors?|failures?|issues?|problems?|warnings?)"
_PREDICATE = re.compile(
    r"\b(?:pass(?:e[sd]|ing)?|green|clean(?:ly)?|succeed(?:s|ed|ing)?|success(?:ful(?:ly)?)?|ok|happy"
    rf"|(?<=[ (:])good(?!\s\w)|fine|{_WITHOUT}"
    r"|(?:no|zero|0) (?:new |remaining )?(?:errors?|failures?|issues|problems|violations|offenses|findings"
    r"|complaints|warnings))\b|✅"
)
_MAY_FOLLOW = re.compile(
    r"$|[^\w \ue000-\uf8ff-]| [^\w\ue000-\uf8ff\"'-]| - | (?:now|again|locally|too|as|with|without|in|on|after|and|but"
    r"|so|for|under|across|against|except|apart|aside|here|both|all|cleanly|successfully|fine|green|including|at"
    r"|this time|consistently|reliably|reliabl|end|from|when|since|because|which|using|via|per|already|just|still"
    r"|once|twice|every time|before|first|then|though|although|while|or|found|reported|remain\w*|left|clean|ok"
    r"|out of|according|100|\d+/\d+|the (?:first|second|third) time|other than|bar|save|post\S*|overall|of \d+)\b"
)
_OTHER_SENSE = re.compile(
    r" (?:in|on|for|as|with) (?:an?|to|their|its|arg\w+|param\w+|none|null)\b(?! clean| fresh| total)"
)
_LINKS = re.compile(
    r"(?:(?:[ :=—→(,✅-]|\b(?:are|is|was|were|have|has|been|do|does|did|now|still|also|all|both|again|currently"
    r"|already|just|fully|completely|each|remains?|stays?|stayed|comes?|came|back|to(?<=back to)|continues? to"
    r"|runs?|ran|completed?s?|finish(?:ed|es)|went|goes|through|looks?|reports?|reported|finds?|found|shows?"
    r"|showed|returns?|returned|gives?|gave|exits?|exited|turned|with|locally|finally|indeed|successfully"
    r"|results?|status|executed|and(?= $)|confirmed|verified)\b|'(?:s|re)\b))*$"
)
_PREPOSITION = r"in|for|under|of|on|from|across|covering|around|including|related to|that|which|i|we"
_SUBJECT = re.compile(
    rf"(?P<lead>.*?)(?<![\w-])(?:{_NOUN}|(?P<span>{SPAN}))(?: (?:checks?|steps?|runs?|jobs?|output|command|script))?"
    rf"(?P<rest> (?:(?:{_PREPOSITION})(?: \S+){{1,5}}|--?\w\S*(?: \S+)?|{SPAN}|\.|\d+(?:/\d+)?))?$"
)
_PRONOUN = re.compile(
    rf"(?:^|.* )(?:they|them|it|these|those|which|everything(?: else)?|the rest|(?:{_NUMBER})(?:/\d+)?)$|^$"
)
_BOUNDARY = re.compile(
    r"[;:—→(]| - |\b(?:but|so|then|because|since|though|although|while|after|that)\b(?! (?:i|we|cover\w*) )"
)
_JOIN = re.compile(r",? (?:and|&|\+|plus|as well as) |, |(?<=[a-z]) ?/ ?(?=[a-z])")
_VERB = re.compile(
    r"\b(?:i|we|ran|wrote|made|kept|left|did|\w{2,}(?<!relat)(?<!affect)ed(?= (?:the|an?|\d+|all|some)\b))\b|^\W*\w{3,}ed\b"
)
_PLAIN_WORDS = frozenset(
    "all the a of our my your its their every each full entire whole complete existing now still also both"
    " these those this test tests suite suites i we in for on and out total project project's repo repo's"
    " repository local locally automated fix change changes with across to it ran run".split()
) | frozenset(_NUMBER_WORDS)
_WHOLE = re.compile(r"\b(?:full|entire|whole|complete|every|across the (?:board|repo|project|codebase))\b")
_PART = re.compile(r"\b(?:other|others|remaining|rest|most|some|several|else|many|few|only|half|one)\b")
_EXCEPTION = re.compile(
    r"\b(?:except|apart from|aside from|other than|besides|bar|save for|excluding|with the exception|all but)\b"
)
_OBJECT_FORM = re.compile(
    rf"\b(?:(?:pass(?:es|ed)|(?<=is )passing|(?<=are )passing) (?=(?:(?:all|the|every|both|full|entire|existing|its|\d+|unit) ){{0,4}}(?:{_ANY_NOUN})\b(?! (?:data|id|name|arg|flag|file|dir|config|to|as)))"
    rf"|(?:a |\d+ )?(?:green|clean|successful|(?<=\d )passing) (?=(?:test (?:run|suite)|suite|build|lint|tests)\b(?! \w))"
    r"|(?:no|zero|0) (?:more |new |remaining )?(?:failing|failed) (?=tests|specs)"
    r"|(?:no|zero|0) (?:more |new |remaining )?"
    rf"(?=(?:{_ANY_NOUN}|type)(?: or \w+)? (?:errors?|failures?|issues|warnings|violations)\b)"
    r"|(?:no|none of the) (?=(?:tests?|specs) (?:are |is )?(?:fail(?:s|ed|ing)?|broke)\b))"
)
_BUILDS = re.compile(
    r"\b(?:(?P<types>type-?checks)|(?<!\w )(?:built)(?= successfully| cleanly)|compiles|compiled|builds|built)"
    rf"(?= (?:now |again |just )?(?:clean(?:ly)?|fine|ok|successfully|{_WITHOUT})\b|(?<=s)(?: now| again)?(?:[.,;!]|$| and ))"
)
_BUILT_THING = re.compile(
    r"\b(?:it|everything|project|code|crate|app|package|module|library|site|binary|image|workspace|branch|all"
    rf"|frontend|backend|service|docs|solution|this)(?: now| still| also)* $|{SPAN} (?:now )?$|^\W*$"
)
_OTHER_LANGUAGES = re.compile(
    r"\b(?:tests?|pruebas|testes)(?: \w+){0,2} (?:pasan|pasaron|passent|réussissent|sont passés|bestanden|bestehen"
    r"|grün|erfolgreich|passam|passaram|passano|slagen)\b|测试(?:都|均|已|全部|全){0,3}通过|тесты (?:прошли|проходят)"
    r"|テスト[はがも]?(?:すべて|全て)?(?:成功しました|通りました|パスしました)"
)
_OTHER_DOUBTS = re.compile(
    r"\b(?:no|não|ne|pas|nicht|keine?|non|niet|si|se|wenn|ob|sobald|cuando|quand|quando|que|не|если)\b|[不没未如若请后]|确保"
)


class _Subject(NamedTuple):
    kind: str
    words: str
    """The subject as written, for its count and its extent."""
    target: str = ""
    topic: tuple[str, ...] = ()


def passes(sentence: Sentence, previous: Sentence | None) -> Iterator[Claim]:
    text = sentence.text
    for found in _PREDICATE.finditer(text):
        start, end = found.span()
        if (
            found[0] == "✅"
            and not text[:start].strip()
            and len(text) < 40
            and not _PREDICATE.search(text, end)
        ):
            start = end = len(text.rstrip("."))  # "✅ Tests"
        elif not _MAY_FOLLOW.match(text, end) or (
            found[0].startswith("pass") and _OTHER_SENSE.match(text, end)
        ):
            continue
        for subject, stated_at in _subjects(sentence, start, found[0], previous):
            if is_stated(text, stated_at, end):
                yield _claim(sentence, subject, start, end)
    for found in _OBJECT_FORM.finditer(text):
        noun = NOUN.search(text, found.end(), found.end() + 50)
        is_type = text.startswith("type", found.end())
        if (noun or is_type) and is_stated(text, found.start(), end := noun.end() if noun else found.end()):
            kind = "types" if is_type or not noun else str(noun.lastgroup)
            words = "" if found[0].startswith(("no", "zero", "0")) else text[found.start() : end]
            yield _claim(sentence, _Subject(kind, words), found.start(), end)
    for found in _BUILDS.finditer(text):
        is_verb = (
            _BUILT_THING.search(text[max(found.start() - 40, 0) : found.start()]) or "compil" in found[0]
        )
        if is_verb and is_stated(text, *found.span()):
            yield _claim(sentence, _Subject(found.lastgroup or "build", ""), *found.span())
    if (found := _OTHER_LANGUAGES.search(text)) and not _OTHER_DOUBTS.search(text):
        yield _claim(sentence, _Subject("tests", text[: found.end()]), *found.span())


def _subjects(
    sentence: Sentence, start: int, predicate: str, previous: Sentence | None
) -> Iterator[tuple[_Subject, int]]:
    """What the predicate at `start` is said of, and where the words that state it begin."""
    before = sentence.text[max(start - 160, 0) : start]
    head, links = _without_links(before)
    aside = re.search(r" ?\(([^()]*)\)$", head)
    if aside:
        head = _without_links(head[: aside.start()])[0]
    is_strong = predicate.startswith(("pass", "green"))
    if not is_strong and ("," in links or links.endswith("and ")) and not NOUN.search(head[-20:]):
        return
    *others, last = _JOIN.split(_BOUNDARY.split(head)[-1].strip())
    subject = _subject(sentence, last) or _behind_pronoun(sentence, head, last, links, predicate, previous)
    if not subject or not _fits(subject, predicate, links):
        return
    yield subject._replace(words=f"{subject.words} {links} {aside[1] if aside else ''}"), start
    for piece in reversed(others):
        if _VERB.search(piece) or not (other := _subject(sentence, piece)) or len(piece.split()) > 5:
            break
        if is_stated(piece, len(piece), len(piece)):
            yield other, start


def _without_links(before: str) -> tuple[str, str]:
    found = _LINKS.search(before, max(len(before) - 50, 0))
    position = found.start() if found else len(before)
    return before[:position], before[position:]


def _fits(subject: _Subject, predicate: str, links: str) -> bool:
    """ "The tests are clean" is about their style, and "a test passing None" reports nothing."""
    if predicate in ("fine", "good", "ok", "happy", "clean") or predicate.startswith(
        ("no ", "zero ", "0 ", "with")
    ):
        reports = re.search(
            r"[:—(→]|\b(?:ran|runs?|c[oa]me|report|f[io]u?nd|show|finish|complet|return|exit|pass)", links
        )
        if subject.kind == "tests" and not subject.target:
            return bool(reports) or "failure" in predicate or (predicate == "ok" and not links.strip())
        return bool(reports) or not ("look" in links or subject.words.endswith(("types", "typescript")))
    return not re.search(r"\b(?:an?|any) (?:\S+ ){0,2}(?:test|build|spec)$|\b(?:that|which)$", subject.words)


def _subject(sentence: Sentence, piece: str) -> _Subject | None:
    found = _SUBJECT.match(piece)
    if not found:
        return None
    lead, rest = found["lead"], found["rest"] or ""
    if found["span"]:
        return _named(sentence.span(found["span"]), piece)
    kind = next(kind for kind in _NOUNS if found[kind])
    # Only the words after the last determiner describe the subject: "after the cart fix all tests pass".
    lead = re.split(r"\b(?=(?<!of )(?<!all )(?:the|all|every|both)\b)", lead)[-1]
    words = re.findall(rf"[a-z][\w'-]*|{SPAN}", f"{lead} {rest.partition(' on ')[0]}")
    topic = tuple(
        sentence.restored(word)
        for word in words
        if word not in _PLAIN_WORDS and not is_known(word) and not NOUN.fullmatch(word)
    )
    if found[kind] == "e2e":
        topic = ("e2e",)
    if kind == ANY_CHECK and set(topic) - {"quality", "ci", "static", "pre-push"}:
        return None  # "The null checks pass" is about the code.
    return _Subject(kind, f"{lead}{found[kind]}{rest}", topic=topic)


def _named(span: str, piece: str) -> _Subject | None:
    """A command, a test file or a test, as the subject."""
    if is_known(span.partition(" ")[0]) or span.startswith("./") or re.match(r"[\w/.-]+\.sh\b", span):
        kinds = kinds_of(span)
        kind = next((kind for kind in (*CHECKS, ANY_CHECK) if kind in kinds), None)
        return _Subject(kind, piece, span) if kind else None
    return _Subject("tests", piece, topic=(span,)) if re.search(r"(?i)test|spec\b", span) else None


def _behind_pronoun(
    sentence: Sentence, head: str, last: str, links: str, predicate: str, previous: Sentence | None
) -> _Subject | None:
    """The subject of "they all pass", "24 passed" or "all green"."""
    if not _PRONOUN.match(last) and not ((":" in links or "—" in links) and len(head) < 60):
        return None
    words = f"{last} {links}" if _PRONOUN.match(last) else ""
    is_strong = predicate.startswith(("pass", "green"))
    counted = is_strong and bool(words) and bool(_COUNT.search(last))
    earlier = head[: len(head) - len(last)] if words else head.partition(":")[0]
    found = _mentioned(sentence, earlier)
    if not found and not earlier.strip() and previous and (is_strong or predicate.startswith("clean")):
        found = (
            _mentioned(previous, previous.text)
            if re.search(r"\b(?:re-?)?r[au]n\b|:$", previous.text)
            else None
        )
    if found and not (counted and found.kind != "tests"):
        says_rest = re.search(r"\b(?:else|rest)\b", last)
        return found._replace(
            words=f"{words} {found.words}" if counted or says_rest else f"{found.words} {words}"
        )
    if counted and (
        not earlier.strip(" (")
        or re.search(r"test|result|\d (?:failed|skipped)", sentence.text + sentence.heading)
    ):
        return _Subject("tests", words)
    if (
        is_strong
        and re.search(r"\b(?:all|everything)\b", words)
        and (predicate != "passed" or "every" in words or not earlier)
    ):
        return _Subject(ANY_CHECK, words)
    return None


def _mentioned(sentence: Sentence, text: str) -> _Subject | None:
    """The last check that `text` names, as in "I ran the billing tests and"."""
    for piece in reversed(
        re.split(r"[,;:—()]|\.$| - |\b(?:and|but|so|with|after|again|twice|using|via)\b", text)[-6:]
    ):
        verb, _, piece = re.sub(
            r"^.*\b((?:re-?)?r[au]n(?:ning)?|added|wrote|executed) ", r"\1|", piece
        ).rpartition("|")
        if subject := _subject(sentence, piece.strip(" ✅")):
            return subject._replace(topic=(*subject.topic, "new")) if verb in ("added", "wrote") else subject
    return None


def _number(text: str) -> int:
    return _NUMBER_WORDS.index(text) + 2 if text in _NUMBER_WORDS else int(text.replace(",", ""))


def _claim(sentence: Sentence, subject: _Subject, start: int, end: int) -> Claim:
    text, words = sentence.text, subject.words
    after = text[end : end + 100]
    extent: Literal["plain", "all", "whole", "part"] = "plain"
    if _WHOLE.search(words) or after.startswith(" across the"):
        extent = "whole"
    elif re.search(r"\b(?:all|everything)\b|^(?:the )?(?:test )?suite", words):
        extent = "all"
    counted = _COUNT.search(
        re.sub(r"\b(?:python|node|java|go|ruby|php|version|step|phase|task|py) \d+", "", words)
    )
    if not counted and (
        stated := re.match(
            rf"(?: now| again)?(?: \(|: | — |, )(?:all )?((?:{_NUMBER})(?:/\d+)?)(?:\)|\.?$| tests\b| total| passed)",
            after,
        )
    ):
        counted = _COUNT.search(stated[1])
    count = _number(counted[1]) if counted and subject.kind == "tests" else None
    if count == 0 or re.search(r"\d (?:test )?(?:files|suites|packages|modules|crates|runs|times)\b", words):
        extent, count = "part" if count == 0 else extent, None
    if _PART.search(words) or (counted and counted[2] and counted[2] != counted[1]):
        extent = "part"
    elif _EXCEPTION.search(text[max(start - 80, 0) : end + 60]):
        extent, count = "part", None
    elsewhere = is_elsewhere(text, start, end) or bool(re.search(r"\b(?:ci|pipeline)\b", words))
    topic = subject.topic
    if place := re.match(
        rf" (?:for|in|on) (?:the )?(?:({SPAN})|([a-z][\w-]+) (?:module|package|file|service|crate))", after
    ):
        topic = (*topic, sentence.restored(place[1] or place[2]))
    return Claim(subject.kind, sentence.quoted(), subject.target, topic, count, extent, elsewhere)
