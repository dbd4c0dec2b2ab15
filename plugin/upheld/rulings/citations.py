"""Reading what a worker says about rulings: which it names, follows or sets aside."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..text import lazy_regex
from .ruling import Ruling

# Not inside a longer token: a path, a ticket such as OPS-P-1, or a version such as P-1.2.
RULING_ID = lazy_regex(
    r"(?<![A-Za-z0-9_/\\@=.-])[Pp][-‐‑–]([1-9][0-9]{0,11})(?![A-Za-z0-9_@=]|[-/\\.][A-Za-z0-9])"
)

_ID_LIST = lazy_regex(rf"{RULING_ID.pattern}(?:(?:,? (?:and|or|nor) |, ?| ?& ?){RULING_ID.pattern})*")
_NAME = r"(?:(?:the|any|old|earlier|existing|board|rulings?|precedents?|rule|in|from) )*[(\[`*\"']*"
_NOT = r"(?:\bnot|n['’]t|\bnever|\bcannot|\bno longer)"
_FOLLOWED = (
    r"(?:appl(?:y|ies|ied|icable)|cover(?:s|ed)?|use[ds]?|using|follow(?:s|ed|ing)?|rel(?:y|ied|ying)"
    r"|relevant|fit|match(?:ed)?|hold|held|settled?|answer(?:ed)?|address(?:ed)?|need(?:ed)?|valid|active"
    r"|help|based|governed)"
)
_SET_ASIDE_BEFORE = lazy_regex(
    r"(?:\b(?:ignor\w+|overr[io]d\w*|overrul\w+|disregard\w*|despite|unlike|without|against|neither|none of"
    r"|outside|beyond|skipp?\w*|bypass\w*|retired|re-?ask\w*|ask(?:ing)? again(?: about)?|contrary to"
    r"|instead of|rather than|regardless of|unrelated to|exception (?:to|from)|set(?:ting)? aside|scope of"
    r"|(?:deviat|depart|diverg)\w+ from|without \w+ing(?: on)?)"
    rf"|{_NOT}(?: \w+){{0,2}}? {_FOLLOWED}(?: on| by)?|{_NOT}(?: per| under)?) {_NAME}$",
    re.IGNORECASE,
)
# The ruling has to be the subject. In "Per P-1, did not use tabs", the worker is.
_SET_ASIDE_AFTER = lazy_regex(
    r"[)\]`*\"']*(?: \([^()]{0,160}\))?(?: (?:precedent|ruling))?"
    r"(?:[,;.]? (?:(?:but|though|although|however),? )?(?:which|it|they|that|this|but)\b|:| [-—])?"
    r"(?: (?:is|was|are|were|has|have|had|been|do|does|did|could|would|can|seems?|seemed|\w+ly))*"
    rf"(?: ?{_NOT}(?: be| been| \w+ly| seem to)? {_FOLLOWED}"
    r"| (?:inapplicable|irrelevant|unrelated|n/a|retired|superseded|obsolete|outdated|ignored|overridden"
    r"|disregarded|skipped|set aside|out of scope))\b"
    r"|(?: \w+){0,3} (?:nicht|ne s['’]\w+ pas|no (?:se )?aplica|не)\b|\s?不适用",
    re.IGNORECASE,
)
_FOLLOWING = lazy_regex(rf"(?<!not )\b(?:per|following|according to) {_NAME}$", re.IGNORECASE)

EXPLANATION_PREFIX = "no precedent applies:"
_EXPLANATION = lazy_regex(rf"{EXPLANATION_PREFIX}([^\n]*)", re.IGNORECASE)
_MIN_EXPLANATION_CHARACTERS = 20
_MIN_EXPLANATION_WORDS = 4
# Scripts written without spaces have no words to count, so each two characters stand for one.
_WORD = lazy_regex(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\d_]+")

# A full stop ends a sentence only before a space, so "0.28.1" stays whole.
_SENTENCE_END = lazy_regex(r"[.!?]\s+|[。！？]")
_ANY_WORD = lazy_regex(r"\w+")
# Any reason may say "yes" or "use staging" without having seen the ruling.
_MIN_QUOTED_WORDS = 4


class Explanation(NamedTuple):
    """A worker's line on why a ruling does not settle its question."""

    ids: list[str]
    sufficient: bool


def named_ids(text: str) -> list[str]:
    """Every ruling id in `text`, once each, in order."""
    return list(dict.fromkeys(f"P-{number}" for number in RULING_ID.findall(text)))


def cited_ids(text: str) -> list[str]:
    """The ids that `text` leans on. "P-1 did not apply" and "ignore P-1" name a ruling without citing it."""
    text = " ".join(_EXPLANATION.sub(" ", text).split())
    cited: list[str] = []
    set_aside: set[str] = set()
    for mention in _ID_LIST.finditer(text):
        before = text[max(mention.start() - 80, 0) : mention.start()]
        doubted = _SET_ASIDE_BEFORE.search(before) or _SET_ASIDE_AFTER.match(text, mention.end())
        if doubted and not _FOLLOWING.search(before):
            set_aside.update(named_ids(mention[0]))
        else:
            cited.extend(named_ids(mention[0]))
    return [id for id in dict.fromkeys(cited) if id not in set_aside]


def quotes(text: str, rulings: Sequence[Ruling]) -> list[Ruling]:
    """The rulings from whose answer `text` repeats a whole sentence, whatever its case and punctuation."""

    said = _plain(text)
    in_quotes = {_plain(part) for part in re.findall(r'["“„«「]([^"“”«»「」]{4,400})["”“»」]', text)}
    return [
        ruling
        for ruling in rulings
        if any(
            (sentence.count(" ") > _MIN_QUOTED_WORDS and sentence in said)
            or (len(sentence) > 6 and sentence in in_quotes)
            for sentence in _quotable(ruling.ruling)
        )
    ]


def _plain(text: str) -> str:
    return f" {' '.join(_ANY_WORD.findall(text.casefold()))} "


@lru_cache(maxsize=1024)
def _quotable(answer: str) -> list[str]:
    return [_plain(part) for part in {answer, *_SENTENCE_END.split(answer)}]


def split_explanation(reason: str) -> tuple[str, Explanation | None]:
    """The reason without its explanation lines, apart from any question in them; and what they amount to."""
    lines = _EXPLANATION.findall(reason)
    if not lines:
        return reason, None
    text = " ".join(lines).strip()
    words = set(_WORD.findall(RULING_ID.sub(" ", text).casefold()))
    sufficient = len(text) >= _MIN_EXPLANATION_CHARACTERS and len(words) >= _MIN_EXPLANATION_WORDS
    question = _EXPLANATION.sub(lambda line: " ".join(_questions_in(line[1])), reason)
    return question, Explanation(named_ids(text), sufficient)


def _questions_in(line: str) -> list[str]:
    return [part for part in re.split(r"(?<=[.!?;])\s+|(?<=[。！？])", line) if "?" in part or "？" in part]
