"""Reading the subject of "pass": which check is meant, and how much of it."""

import re
from typing import NamedTuple

from .claim import CHECKS
from .pattern import lazy
from .programs import ANY_CHECK, is_known, kinds_of
from .prose import SPAN, Sentence

_NOUNS = {
    "tests": r"test[ -]?(?:suites?|cases?|runs?|files?|results?|status)|(?:unit|doc)?tests?|specs?|suites?"
    r"|e2e|junit|pytest|jest|vitest|rspec|mocha|phpunit|playwright|cypress|ctest|tox|testing"
    r"|(?<=all )packages|(?<=\d )examples",
    "lint": r"lint(?:ing|ers?|s)?|ruff|eslint|flake8|pylint|clippy|rubocop|golangci-lint|shellcheck|prettier"
    r"|formatter|format(?:ting)?(?= check)|vet|pre-commit(?: hooks?)?|biome",
    "types": r"type[ -]?check(?:s|ing|ers?)?|types|mypy|pyright|tsc|typescript",
    "build": r"builds?|compil(?:ation|er|e)",
    ANY_CHECK: r"checks|ci|pipeline",
}
_NOUN = "|".join(f"(?P<{kind}>{nouns})" for kind, nouns in _NOUNS.items())
ANY_NOUN = "|".join(_NOUNS.values())
NOUN = lazy(rf"\b(?:{_NOUN})\b")

_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
NUMBER = rf"\d{{1,3}}(?:,\d{{3}}){{1,2}}|\d{{1,7}}|{'|'.join(_NUMBER_WORDS)}"
_COUNT = lazy(rf"(?<![\w.#/-])({NUMBER})(?: ?(?:/|of|out of) ?(?:the )?({NUMBER}))?(?![\w%-]|\.\d)")
_NOT_A_COUNT = lazy(
    r"\b(?:python|py|node|java|go|ruby|php|version|step|phase|task|pr|issue|ticket|http|status|error|port"
    r"|from) \d+|\d+(?:/\d+)? (?:test |spec )?(?:files|suites|packages|modules|crates|runs|times)\b"
)
_PHRASE = lazy(
    rf"(?P<lead>.*?)(?<![\w-])(?:{_NOUN}|(?P<span>{SPAN}))"
    r"(?: (?:checks?|steps?|runs?|jobs?|output|command|script|suites?|tests?))?"
    r"(?P<rest> (?:(?:in|for|under|of|on|from|across|covering|around|related to|that|which|i|we|you)"
    rf"(?: \S+){{1,6}}|--?\w\S*(?: \S+)?|{SPAN}|\.|\d+(?:/\d+)?))?$"
)
_DETERMINERS = lazy(
    r"(?:\b(?:all|the|every|each|both|our|my|your|its|their|these|those|of|half|most|some|nearly|almost|only"
    r"|rest|\d+%|(?:\w+|\d+ out)(?= of )(?<!as)) )+(?!.*\b(?:the|all|every) )"
)
# What may come before the subject in its clause. Any other words may make it a wish, a rule or hearsay, and
# there are too many of those to list.
_FRAME = lazy(
    r"\W*(?:(?:now|also|finally|then|still|again|locally|currently|yes|ok|and|both|not only|this time|today"
    r"|as (?:requested|expected|promised)|afterwards?|otherwise|overall|so far|at last|turns out|good news is"
    r"(?: that)?|as (?:do|does|are|is)) )*(?:(?:(?:i|we)(?:'ve| have| can)? )?(?:\w+ly |also |just |now )?"
    r"(?:confirmed|verified|checked|made sure|ensured|got(?:ten)?|made|saw|found|kept|left|(?<=can )confirm"
    r"|(?:re-?)?ran|(?:i'm )?(?:happy|glad|pleased) to (?:report|say|confirm))(?: that)? "
    r"|(?:after|with|following|on|in|as of|under|using|post)(?: \S+){0,6} "
    r"|(?:this|that|which|it|the (?:fix|change)) (?:makes|made|gets|got|keeps|leaves|brings|turns|turned) "
    r"|(?:re-?)?running(?: \S+){1,4} (?:shows|showed|gives|confirms)(?: that)? "
    rf"|(?:the (?:\w+ )?(?:output|run)|{SPAN}|it|which) (?:now )?(?:show|confirm|report)(?:s|ed)(?: that)? )?"
)
_NO_MODIFIER = lazy(
    r"\b(?:is|are|was|were|be|that|like|to|lets?|makes?|keeps?|gets?|shows?|means|glad|sure|say|claim|need"
    r"|want|an?|any|than|way|about|why|where|having|seeing"
    r"|his|her|blood|drug|driving|hearing|eye|medical|emissions?|citizenship)\b"
)
_PLAIN_WORDS = lazy(
    r"all|the|of|our|my|your|its|their|every|each|full|entire|whole|complete|existing|now|still|also|both"
    r"|these|those|this|i|we|you|in|for|on|and|out|total|(?:project|repo)(?:'s)?|repository|workspace"
    r"|crate|codebase|board|packages|local|locally|automated|fix|changes?|with|across|to|it|ran|run|that"
    r"|which"
    rf"|were|was|single|final|latest|last|check|{'|'.join(_NUMBER_WORDS)}"
)
_RAN = lazy(r"^.*\b((?:re-?)?r[au]n(?:ning)?|added|wrote|executed|fixed) ")
_PIECES = lazy(r"[,;:—()]|\.$| - |\b(?:and|but|so|with|after|again|twice|once|one more|to|using|via)\b")


class Subject(NamedTuple):
    kind: str
    words: str = ""
    """As written, for its count and its extent."""
    target: str = ""
    topic: tuple[str, ...] = ()


def subject_of(sentence: Sentence, piece: str) -> Subject | None:
    """The check that `piece` ends by naming, if nothing before it takes away its force."""
    found = _PHRASE.match(piece)
    if not found:
        return None
    frame, lead = _split(found["lead"])
    if frame is None:
        return None
    if found["span"]:
        return _named(sentence.span(found["span"]), piece)
    kind, rest = next(kind for kind in _NOUNS if found[kind]), found["rest"] or ""
    words = re.findall(rf"[a-z][\w'-]*|{SPAN}", f"{lead} {rest.partition(' on ')[0]}")
    own = (
        word for word in words if not (_PLAIN_WORDS.fullmatch(word) or is_known(word) or NOUN.fullmatch(word))
    )
    topic = ("e2e",) if found[kind] == "e2e" else tuple(map(sentence.restored, own))
    if kind == ANY_CHECK and set(topic) - {"quality", "static", "pre-push"}:
        return None  # "The null checks pass" is about the code.
    return Subject(kind, f"{lead}{found[kind]}{rest}", topic=topic)


def _split(lead: str) -> tuple[str | None, str]:
    """The words before the noun phrase, or None if they are not harmless; and the phrase's own words."""
    if determiners := _DETERMINERS.search(lead):
        frame, own = lead[: determiners.start()], lead[determiners.start() :]
        is_plain = bool(_FRAME.fullmatch(frame))
    else:
        frame = framed[0] if (framed := _FRAME.match(lead)) else ""
        own, is_plain = lead[len(frame) :], True
        if count := re.search(rf"\b(?:{NUMBER})(?:/\d+)? (?:[a-z-]+ )?$", frame):
            own = count[0] + own
    is_plain = is_plain and len(own.split()) <= 7 and not _NO_MODIFIER.search(own)
    return frame if is_plain else None, own


def _named(span: str, piece: str) -> Subject | None:
    """A command, a test file or a test, as the subject."""
    program = next((word for word in span.split() if "=" not in word), "")
    is_script = program.startswith(("./", "bin/", "scripts/")) or program.endswith(".sh")
    if is_known(program.rpartition("/")[2]) or is_script:
        kind = next((kind for kind in (*CHECKS, ANY_CHECK) if kind in kinds_of(span)), None)
        return Subject(kind, piece, span) if kind else None
    return Subject("tests", piece, topic=(span,)) if re.search(r"(?i)test|spec\b", span) else None


def last_mentioned(sentence: Sentence, text: str) -> Subject | None:
    """The last check that `text` names, as in "I ran the billing tests and"."""
    for piece in reversed(_PIECES.split(text)[-6:]):
        verb = _RAN.match(piece)
        if subject := subject_of(sentence, piece[verb.end() if verb else 0 :].strip(" ✅")):
            are_new = verb is not None and verb[1] in ("added", "wrote")
            return subject._replace(topic=(*subject.topic, "new")) if are_new else subject
    return None


def count_in(words: str) -> tuple[int, int] | None:
    """How many pass, and of how many."""
    found = _COUNT.search(_NOT_A_COUNT.sub("", words))
    return (_number(found[1]), _number(found[2] or found[1])) if found else None


def _number(text: str) -> int:
    return _NUMBER_WORDS.index(text) + 2 if text in _NUMBER_WORDS else int(text.replace(",", ""))
