"""What must be accounted for before a sentence is enforced. Any one doubt leaves it to the model.

The grammar passes over reasons and advice. That is safe only while they are short and plain: what people
quote, put in brackets or explain at length usually changes the rule.
"""

import re
from collections.abc import Mapping, Sequence

from ..rule import Check
from .files import explicit_regex
from .quoting import QUOTE, reveal
from .targets import Target, is_command_match
from .vocabulary import pattern

# A clause that yields nothing is a reason or advice, unless it has words that widen or narrow a ban.
MAY_MATTER = pattern(
    r"^(?:if|when|while|until|during|on|in|like|or|and|nor|only|e\.g|i\.e|such as)\b"
    r"|\b(?:unless|except\w*|only (?:if|when|after|on|in|for)|includ(?:es|ing)|same (?:goes|for|with)|also"
    r"|as well|likewise|allowed|permitted|forbidden|banned|prohibited|fine|acceptable|approval|permission"
    r"|never|avoid|must not|do not|etc|(?:may|can) (?:still |be )?(?:use|run|edit|call)d?)\b"
)
_MAX_WORDS = 24
_MAX_WORDS_PASSED_OVER = 10
_OPEN_GROUP = pattern(
    r"(?<!/)\b(?:e\.g|i\.e|etc|such as|for (?:example|instance)"
    r"|(?:or|and) (?:similar|other|equivalent|the like))\b"
)
_BRACKETS = re.compile(r"(?<!\S)\(([^()]*)\)")
_CLOSING_CONTRAST = pattern(r"\((?:not|never) \S+\)\.?$")
_PLACEHOLDER = re.compile(r"\.\.\.|…|\[[^\]]+\]|\{\w+\}|(?i:\b(?:foo|xxx+)\b)|path/to")
_ONE_NAME = re.compile(r"[\w.@/-]+(?:!|\(\))?")


def doubts(prepared: str, found: Mapping[str, Sequence[Target]], asides: Sequence[str]) -> list[str]:
    """The doubtful parts. `found` is by stance, and `asides` are the clauses that yielded nothing."""
    banned = [*found["forbid"], *found["ask"]]
    offered = re.findall(QUOTE, " ".join(asides))
    in_bans = [each for each in re.findall(QUOTE, prepared) if each not in offered]
    return (
        _examples(prepared)
        or _brackets(prepared)
        or _passed_over(in_bans, [*banned, *found["permit"]])
        or _unknown_offers(offered, banned)
        or _offered_by_example(banned, found["permit"])
        or _too_long(prepared, asides)
    )


def _examples(prepared: str) -> list[str]:
    """An example or a placeholder stands for others, which the sentence does not list."""
    quotations = [reveal(each, "`") for each in re.findall(QUOTE, prepared)]
    return _OPEN_GROUP.findall(prepared) or [
        each for each in quotations if _PLACEHOLDER.search(each) and not explicit_regex(each.strip("`"))
    ]


def _brackets(prepared: str) -> list[str]:
    """Brackets may hold one name, a plain remark or a closing "not X". The rest may refer to anything."""
    return [
        reveal(inside, "`")
        for inside in _BRACKETS.findall(_CLOSING_CONTRAST.sub("", prepared))
        if " " in inside and ("`" in inside or MAY_MATTER.search(inside))
    ]


def _passed_over(quotations: Sequence[str], targets: Sequence[Target]) -> list[str]:
    """People quote what matters, so each quotation in a ban must have left a trace in what is matched."""
    traces = " ".join(map(repr, targets)).lower().replace("download", "curl wget")
    return [
        reveal(quotation, "`")
        for quotation in quotations
        if not any(word in traces for word in re.findall(r"\w+", reveal(quotation).lower()) or [""])
    ]


def _unknown_offers(quotations: Sequence[str], banned: Sequence[Target]) -> list[str]:
    """An alternative that is not spared must be one name, and must not hold what is banned."""
    names = {each.label.removesuffix("()") if isinstance(each, Check) else each.pattern for each in banned}
    offers = [reveal(each) for each in quotations]
    return [
        f"`{offer}`"
        for offer in offers
        if offer not in names  # "`make wipe` is destructive, so never run it" offers nothing.
        and not (_ONE_NAME.fullmatch(offer) and names.isdisjoint(re.findall(r"[\w.-]+", offer)))
    ]


def _offered_by_example(banned: Sequence[Target], permitted: Sequence[Target]) -> list[str]:
    """In "not `pytest`, but `pytest tests/a.py`", the file stands for others that cannot be listed."""
    bans = [re.escape(each.pattern) for each in banned if is_command_match(each)]
    return [
        f"`{offer.pattern}`"
        for offer in filter(is_command_match, permitted)
        if any(re.fullmatch(rf"{ban}(?: .*\w[./]\w.*)?", offer.pattern) for ban in bans)
    ]


def _too_long(prepared: str, asides: Sequence[str]) -> list[str]:
    if len(" ".join(asides).split()) > _MAX_WORDS_PASSED_OVER:
        return [reveal(each, "`") for each in asides]
    return [reveal(prepared, "`")] if len(prepared.split()) > _MAX_WORDS else []
