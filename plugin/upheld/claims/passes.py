"""Finding claims that a check passes. A word such as "pass" or "clean" is found first, then its subject."""

import re
from collections.abc import Iterator
from itertools import islice

from .claim import Claim, Extent
from .mood import is_elsewhere, is_stated
from .pattern import Cued, lazy
from .programs import ANY_CHECK
from .prose import MAX_MATCHES, SPAN, Sentence
from .subjects import ANY_NOUN, NOUN, NUMBER, Subject, count_in, last_mentioned, subject_of

_FAULTS = r"(?:errors?|failures?|issues?|problems?|violations|offenses|findings|complaints|warnings)"
_WITHOUT = rf"with(?:out| no| zero| 0) (?:any |a single )?{_FAULTS}"
_PREDICATE = Cued(
    "pass|green|succe|fail|check|confirm|exit|clean|ok|happy|good|fine|works|without|no |zero |0 |✅",
    r"\b(?:pass(?:e[sd]|ing)?|green|succeed(?:s|ed|ing)?|success(?:ful(?:ly)?)?|no longer fail(?:s|ing)?"
    r"|(?<=build )works(?= now| again|\.)"
    r"|checks? out|confirms? (?:it|this|the fix)|exit(?:s|ed)? (?:with )?(?:code |status )?(?:0|zero)"
    rf"|(?P<weak>clean(?:ly)?|ok|happy|good|fine|{_WITHOUT}"
    rf"|(?:no|zero|0) (?:new |remaining )?{_FAULTS}))\b|✅",
)
# Anything else after the word is its object, as in "the tests pass a clock".
_MAY_FOLLOW = lazy(
    r"$|[^\w \ue000-\ue0ff-]| [^\w\ue000-\ue0ff\"'-]| - | (?:now|again|locally|too|as|with|without|in|on"
    r"|after|and|but|by (?=\w+ing\b)\w+|so|for|under|across|against|except|apart|aside|here|both|all|(?!only"
    r"|quick|slow|easi|random|most|rare)\w+ly|fine|green|including|at|this time|end|from|when|since|because"
    r"|which|using|via|per|already|just|still|once|twice|every time|before|first|then|though|although|while"
    r"|or|found|reported|remain\w*|left|clean|ok|out of|100|\d+/\d+|the (?:first|second|third) time"
    r"|other than|bar|post\S*|overall|of \d+|thanks)\b"
)
_OTHER_SENSE = lazy(
    r" (?:in|on|for|as|with) (?:an?|to|their|its|arg\w+|param\w+|none|null)\b(?! clean| fresh| total"
    r"| \w+ exit)"
)
_LINKS = lazy(
    r"(?:[ :=—→>(,✅-]|'(?:s|re)\b|100%|\b(?:are|is|was|were|have|has|been|do|does|did|now|still|also|all"
    r"|both|again|currently|already|just|fully|completely|each|keeps?|remains?|stays?|stayed|comes?|came|back"
    r"(?: to)?|continues?(?: to)?|runs?|ran|completed?s?|finish(?:ed|es)|went|goes|through|looks?|reports?"
    r"|reported|finds?|found|shows?|showed|returns?|returned|gives?|gave|exits?|exited|turned|with|locally"
    r"|finally|indeed|successfully|results?|status|executed|(?:fixed |updated |added )?and(?= (?:are |is )?"
    r"(?:now |all )?$)|confirmed|verified)\b)*$"
)
_REPORTS = lazy(r"[:—(→>]|\b(?:ran|runs?|c[oa]me|went|report|f[io]u?nd|show|finish|complet|return|exit)")
_ASIDE = lazy(r" ?\(([^()]*)\)$|(?:,| ?—) ?(?:including|which) [^,—]*$")
_BOUNDARY = lazy(r"[;:—→(]| - |\b(?:but|so|then|because|since|though|although|while|now that)\b")
_JOIN = lazy(r",? (?:and|&|\+|plus|as well as) |, |(?<=[a-z]) ?/ ?(?=[a-z])")
_HAS_VERB = lazy(r"\b(?:i|we|ran|wrote|made|kept|left|did|got)\b|^\W*\w{3,}ed\b")
_PRONOUN = lazy(
    r"(?:(?:now|finally|this time|after (?:\w+ ){0,2}\w+|(?:i )?(?:confirmed|verified)(?: that)?) )?"
    r"(?:all |both |only )?(?:of )?(?:the (?:other |remaining )?)?"
    rf"(?:they|them|it|we|these|those|which|there|everything(?: else)?|rest|(?:{NUMBER})(?:(?:/| of )\d+)?)?"
)
_LIKEWISE = lazy(r",? (?:and so|as) (?:do|does|did|is|are) ([^,.;]{1,60})")

_PASSES_THEM = Cued(
    "passes |passed |passing ",
    r"\b(?<!of )(?<!the )(?<!\d )(?:pass(?:es|ed)|(?<=is )passing|(?<=are )passing) "
    r"(?=(?:(?:all|the|every|both|full|entire|existing|its|\d+|unit) ){0,4}"
    rf"(?:{ANY_NOUN})\b(?! (?!and|now|again|with|locally|in|on)\w))",
)
_HAS_A_PASS = Cued(
    " green | clean | successful | passing ",
    r"\b(?:(?:got|have|with|has) an? (?:green|clean|successful)|\d+ passing) "
    r"(?=(?:test (?:run|suite)|suite|build|lint|tests)\b(?! \w))",
)
_NO_FAULTS = Cued(
    "fail|error|issue|problem|violations|offenses|findings|complaints|warnings|break|broke",
    r"\b(?:(?:no|zero|0) (?:more |new |remaining )?(?:(?:failing|failed) (?=tests|specs)"
    rf"|(?=(?:{ANY_NOUN}|type)(?: or \w+)? {_FAULTS}\b)|{_FAULTS} (?:in|from) (?:the )?(?=test suite|suite"
    r"|tests|build\b(?! \w)|linter|ruff|eslint|mypy|tsc))"
    r"|(?:does|did)(?: not|n't) break (?=any (?:\w+ ){0,3}tests)"
    r"|(?:no|none of the|not a single) (?=(?:tests?|specs) (?:are |is )?(?:fail(?:s|ed|ing)?|broke)\b))",
)
_OBJECT_FORMS = (_PASSES_THEM, _HAS_A_PASS, _NO_FAULTS)
_BUILDS = Cued(
    "type|compile|builds|built",
    r"\b(?:(?P<types>type-?checks)|compile[sd]|builds|built)(?= (?:now |again |just )?"
    rf"(?:clean(?:ly)?|fine|ok|successfully|{_WITHOUT})\b|(?<=s)(?: now| again)?(?:[.,;!]|$| and ))",
)
_BUILT_THING = lazy(
    r"(?:\b(?:it|everything|project|code|crate|app|package|module|library|site|binary|image|workspace|branch"
    rf"|all|frontend|backend|service|docs|solution|this|typescript|and)|{SPAN})(?: now| still| also)* $|^\W*$"
)
_OTHER_LANGUAGES = Cued(
    "pasa|passen|passa|ssissent|passés|beste|besta|grün|erfolg|slagen|测试|тесты|テスト",
    r"\b(?:tests?|pruebas|testes)(?: \w+){0,2} (?:pasan|pasaron|passent|réussissent|sont passés|bestanden"
    r"|bestehen|grün|erfolgreich|passam|passaram|passano|slagen)\b|测试(?:都|均|已|全部|全){0,3}通过"
    r"|тесты (?:прошли|проходят)|テスト[はがも]?(?:すべて|全て)?(?:成功しました|通りました|パスしました)",
)
_OTHER_DOUBTS = lazy(
    r"\b(?:no|não|ne|pas|nicht|keine?|non|niet|si|se|wenn|ob|sobald|cuando|quand|quando|que|не|если|salvo"
    r"|sauf|excepto|außer|aber|pero|mais|mas)\b|[不没未如若请后但]|确保|失败"
)

_WHOLE = lazy(
    r"\b(?:full|entire|whole|complete|every|all packages"
    r"|(?:across|in) the (?:board|repo|project|codebase|workspace))\b"
)
_ALL = lazy(r"\b(?:all|everything)\b|^(?:the )?(?:test )?suite")
_PART = lazy(
    r"\b(?:others?|remaining|rest|most|some|several|else|many|few|only|half|one|nearly|almost)\b|(?<![\d.])\d\d?(?:\.\d+)?%"
)
_EXCEPTION = lazy(
    r"\b(?:except|apart from|aside from|other than|besides|bar|save for|excluding|all but|up to"
    r"|exceptions?(?=:| of| is| being))\b"
)
_COUNT_AFTER = lazy(
    rf"(?: now| again)?(?: \(|: | — |, )(?:all )?((?:{NUMBER})(?:/\d+)?)(?:\)|\.?$| tests\b(?! fail)| total"
    r"| passed)"
)
_PLACE = lazy(rf" (?:for|in|on) (?:the )?(?:({SPAN})|([a-z][\w-]+) (?:module|package|file|service|crate))")


def passes(sentence: Sentence, previous: Sentence | None) -> Iterator[Claim]:
    text = sentence.text
    for found in islice(_PREDICATE.finditer(text), MAX_MATCHES):
        start, end = found.span()
        if found[0] == "✅" and not start and len(text) < 40 and not _PREDICATE.search(text, end):
            start = end = len(text.rstrip("."))  # "✅ Tests"
        elif not _has_our_sense(found):
            continue
        subjects = list(_subjects(sentence, start, found, previous))
        if subjects and is_stated(text, start, end):
            likewise = _LIKEWISE.match(text, end)
            if also := likewise and subject_of(sentence, likewise[1]):
                subjects.append(also)
            yield from (_claim(sentence, subject, start, end) for subject in subjects)
    for subject, start, end in _other_forms(sentence):
        if is_stated(text, start, end):
            yield _claim(sentence, subject, start, end)


def _has_our_sense(predicate: re.Match[str]) -> bool:
    text, end = predicate.string, predicate.end()
    if predicate["weak"] and re.match(r" and \w+(?:,|\.|$)", text[end : end + 30]):
        return bool(NOUN.search(text, end))  # "Clean and fast" describes a thing.
    if text[end : end + 1] in ("", ".", ","):
        return True
    return bool(_MAY_FOLLOW.match(text, end)) and not (
        predicate[0][0] == "p" and _OTHER_SENSE.match(text, end)
    )


def _other_forms(sentence: Sentence) -> Iterator[tuple[Subject, int, int]]:
    """Claims in another order, such as "it passes all tests", "no lint errors" and "it builds"."""
    text = sentence.text
    forms = ((form, found) for form in _OBJECT_FORMS for found in form.finditer(text))
    for form, found in islice(forms, MAX_MATCHES):
        noun = NOUN.search(text, found.end(), found.end() + 50)
        if text.startswith("type", found.end()):
            yield Subject("types"), found.start(), found.end() + len("type")
        elif noun:
            words = "" if form is _NO_FAULTS else text[found.start() : noun.end()]
            yield Subject(str(noun.lastgroup), words), found.start(), noun.end()
    for found in islice(_BUILDS.finditer(text), MAX_MATCHES):
        before = text[max(found.start() - 40, 0) : found.start()]
        if _BUILT_THING.search(before):
            yield Subject("types" if found["types"] or "typescript" in before else "build"), *found.span()
    if (foreign := _OTHER_LANGUAGES.search(text)) and not _OTHER_DOUBTS.search(text):
        yield Subject("tests", text[: foreign.end()]), *foreign.span()


def _subjects(
    sentence: Sentence, start: int, predicate: re.Match[str], previous: Sentence | None
) -> Iterator[Subject]:
    """What the predicate at `start` is said of: one check, or several joined by "and"."""
    head, links = _without_links(sentence.text[max(start - 160, 0) : start])
    aside = ""
    if found := _ASIDE.search(head):
        head, aside = _without_links(head[: found.start()])[0], found[1] or ""
    *others, last = _JOIN.split(_BOUNDARY.split(head)[-1].strip(" ✅"))
    subject = subject_of(sentence, last) or _implied(sentence, head, last, links, predicate[0], previous)
    if not subject or (predicate["weak"] and not _is_verdict(subject, predicate[0], links)):
        return
    yield subject._replace(words=f"{subject.words} {links} {aside}")
    for piece in reversed(others):
        if _HAS_VERB.search(piece) or not is_stated(piece, len(piece), len(piece)):
            break
        if other := subject_of(sentence, piece):
            yield other
            continue
        if subject.topic and re.fullmatch(r"(?:the |both |all )*[a-z2-]+", piece) and f"{piece} and " in head:
            yield Subject(subject.kind)  # "The API and web tests" leaves out none that we could name.
        break


def _without_links(before: str) -> tuple[str, str]:
    """Splits off the words between a subject and its predicate, such as "are all now"."""
    found = _LINKS.search(before, max(len(before) - 50, 0))
    position = found.start() if found else len(before)
    return before[:position], before[position:]


def _is_verdict(subject: Subject, word: str, links: str) -> bool:
    """Whether a weak word reports a result. "The tests are clean" is about their style."""
    if _REPORTS.search(links) or "fail" in word:
        return True
    if subject.kind == "tests" and not subject.target:
        is_runner = not re.search(r"(?<!go )(?<!npm )(?<!cargo )\b(?:tests?|specs|cases)$", subject.words)
        return (word == "ok" and not links.strip()) or (is_runner and word in ("happy", "clean"))
    return not ("look" in links or (subject.words.endswith(("the types", "typescript")) and word[0] != "n"))


def _implied(
    sentence: Sentence, head: str, last: str, links: str, word: str, previous: Sentence | None
) -> Subject | None:
    """The subject of "they all pass", "24 passed", "all green" or "Tests: unit: pass"."""
    if not _PRONOUN.fullmatch(last):
        if (":" in links or "—" in links) and len(head) < 80 and ":" in head:
            return last_mentioned(sentence, head.partition(":")[0])
        is_fresh = re.search(r"[:—,(]\s?(?:now )?(?:all|both) ", links) or (links.strip() == "and all")
        if not is_fresh:
            return None
        last = ""
    words, earlier = f"{last} {links}", head[: len(head) - len(last)]
    is_strong = word.startswith(("pass", "green"))
    is_counted = is_strong and count_in(last) is not None
    found = last_mentioned(sentence, earlier)
    if not found and previous and (is_strong or word.startswith("clean")):
        if not earlier.strip() and re.search(r"\b(?:re-?)?r[au]n\b|:$", previous.text):
            found = last_mentioned(previous, previous.text)
        elif last.endswith("they") and re.search(r"\b(?:tests|specs)\b", earlier + previous.text):
            found = Subject("tests")
    if found and not (is_counted and found.kind != "tests"):
        return found._replace(words=f"{words} {found.words}")
    about_tests = re.search(r"test|result|\d (?:failed|skipped)", sentence.text + sentence.heading)
    if is_counted and (about_tests or not earlier.strip(" (")):
        return Subject("tests", words)
    if not is_strong or (word == "passed" and earlier and not about_tests and "every" not in words):
        return None
    is_everything = re.search(r"\b(?:all|everything)\b", words) or "ran everything" in earlier
    return (
        Subject(ANY_CHECK, words)
        if is_everything or (word == "green" and last in ("we", "") and not earlier)
        else None
    )


def _claim(sentence: Sentence, subject: Subject, start: int, end: int) -> Claim:
    text, words, topic = sentence.text, subject.words, subject.topic
    trailing = _COUNT_AFTER.match(text, end)
    count, total = count_in(words) or (trailing and count_in(trailing[1])) or (None, None)
    extent: Extent = "plain"
    if _EXCEPTION.search(text, max(start - 80, 0), end + 60) or count == 0:
        extent, count = "part", None
    elif _PART.search(words) or count != total:
        extent = "part"
    elif _WHOLE.search(words) or text.startswith(" across the", end):
        extent = "whole"
    elif _ALL.search(words.strip()):
        extent = "all"
    if text.startswith(" ", end) and (place := _PLACE.match(text, end)):
        topic = (*topic, sentence.restored(place[1] or place[2]))
    elsewhere = is_elsewhere(text, start, end) or bool(re.search(r"\b(?:ci|pipeline)\b", words))
    count = count if subject.kind == "tests" else None
    return Claim(subject.kind, sentence.quoted(), subject.target, topic, count, extent, elsewhere)
