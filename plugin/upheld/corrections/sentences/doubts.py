"""Signs that a sentence says more than the grammar made of it. Any one of them leaves it a reminder."""

import re
from collections.abc import Mapping, Sequence

from ..rule import Check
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


def doubts(prepared: str, found: Mapping[str, Sequence[Target]], asides: Sequence[str]) -> list[str]:
    """The doubtful parts. `found` is by stance, and `asides` are the clauses that forbid nothing."""
    offered = re.findall(QUOTE, " ".join(asides))
    in_bans = [each for each in re.findall(QUOTE, prepared) if each not in offered]
    return (
        _passed_over(in_bans, [each for targets in found.values() for each in targets])
        or _offered_by_example(found["forbid"], found["permit"])
        or _offered_but_banned(found["forbid"], offered)
    )


def _passed_over(quotations: Sequence[str], targets: Sequence[Target]) -> list[str]:
    """People quote what matters, so each quotation in a ban must have left a trace in what is matched."""
    traces = " ".join(map(repr, targets)).lower().replace("download", "curl wget")
    return [
        reveal(quotation, "`")
        for quotation in quotations
        if not any(word in traces for word in re.findall(r"\w+", reveal(quotation).lower()) or [""])
    ]


def _offered_by_example(banned: Sequence[Target], permitted: Sequence[Target]) -> list[str]:
    """In "not `pytest`, but `pytest tests/a.py`", the file stands for others that cannot be listed."""
    bans = [re.escape(each.pattern) for each in banned if is_command_match(each)]
    return [
        f"`{offer.pattern}`"
        for offer in filter(is_command_match, permitted)
        if any(re.fullmatch(rf"{ban}(?: .*\w[./]\w.*)?", offer.pattern) for ban in bans)
    ]


def _offered_but_banned(banned: Sequence[Target], offered: Sequence[str]) -> list[str]:
    """In "not `now()`, but `now(UTC)`", the check would fail the very text that is asked for."""
    calls = [each.must_not_match for each in banned if isinstance(each, Check) and each.label.endswith("()")]
    return [reveal(each, "`") for each in offered if any(re.search(call, reveal(each)) for call in calls)]
