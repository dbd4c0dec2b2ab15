"""The verdicts that a person gave on real vetoes, put to this version's `decide`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from upheld.rulings import Block, Matcher, decide

from ...corpus.verdicts import Labelled, read_verdicts, store_in
from ...output import Block as Part
from ...output import Table

_VERDICTS = {"confirmed": "Veto confirmed", "used": "Answered with a ruling", "overturned": "Veto overturned"}
_OUTCOMES = {
    "veto": "Vetoes",
    "sent_back": "Sends back",
    "other": "Stops under another",
    "through": "Lets through",
}


def replay_verdicts(homes: Sequence[Path]) -> tuple[dict[str, dict[str, int]], list[str]]:
    """How many of each verdict get each outcome, and a line for each file that cannot be read."""
    counts: Counter[tuple[str, str]] = Counter()
    problems: list[str] = []
    for store in filter(None, map(store_in, homes)):
        found, unread = read_verdicts(store)
        counts.update((each.label.verdict, _outcome(each)) for each in found)
        problems += unread
    given = [verdict for verdict in _VERDICTS if any(counts[verdict, outcome] for outcome in _OUTCOMES)]
    return {
        verdict: {outcome: counts[verdict, outcome] for outcome in _OUTCOMES} for verdict in given
    }, problems


def _outcome(labelled: Labelled) -> str:
    decision = decide(Block(labelled.label.question), Matcher(labelled.rulings))
    if not decision.stopped_by:
        return "through"
    if decision.stopped_by.id != labelled.label.ruling_id:
        return "other"
    return "sent_back" if decision.sent_back else "veto"


def verdicts_report(found: Mapping[str, Any]) -> Iterator[Part]:
    if not (verdicts := found.get("verdicts")):
        return
    yield "## Your own verdicts"
    yield (
        "What this version does, without a judge, with each question that you reviewed, given the rulings of"
        " that time. `upheld match HOME` scores them case by case, and with a judge."
    )
    yield Table(
        ["Your verdict", *_OUTCOMES.values()],
        [[_VERDICTS[verdict], *(counts[name] for name in _OUTCOMES)] for verdict, counts in verdicts.items()],
    )
