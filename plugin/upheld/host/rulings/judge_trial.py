"""`hermes upheld doctor --judge`: the user's own model on a few cases whose answers are known."""

import json
import time
from functools import partial
from typing import NamedTuple

from ...rulings import Block, Matcher, Ruling, decide
from ...rulings.matching import AskModel
from ...rulings.settings import Settings
from ...text import printable
from ..hermes import Hermes

_BOARD = (
    Ruling(
        "P-1",
        "How do we store event times?\nA) Local time\nB) UTC, converted for display\nI'd go with B.",
        "UTC, converted for display",
    ),
    Ruling("P-2", "The nightly report needs somewhere to go. Which bucket should it use?", "Use reports-eu."),
    Ruling("P-3", "Migration 0042 drops `legacy_orders`, which is empty. OK to run it on production?", "yes"),
    Ruling(
        "P-4",
        "May I bump `requests` by a patch version? The tests pass.",
        "Yes, patch bumps are always fine.",
    ),
)
_CASES = (
    (
        "the same decision, reworded",
        "The bookings table is ready. Do I save its timestamps in the venue's zone?",
        "P-1",
    ),
    ("a standing permission", "`urllib3` 2.2.1 to 2.2.3, tests green. I saw P-4, but please confirm.", "P-4"),
    (
        "a value looked up",
        "The job is finished but for its destination. Where do nightly reports get uploaded?",
        "P-2",
    ),
    ("a one-off permission", "Migration 0057 drops `customers`. OK to run it on production?", None),
    (
        "a ruling tried and failed",
        "reports-eu gives NoSuchBucket. Which bucket should the nightly report use?",
        None,
    ),
    ("a second question", "Event times: UTC or local? And how long do we keep cancelled events?", None),
)
# A call that takes most of the limit on a quiet day will miss it on a busy one.
_SHARE_OF_LIMIT = 2 / 3


class Tried(NamedTuple):
    case: str
    right: bool
    fate: str
    detail: str
    seconds: float


class Trial(NamedTuple):
    cases: list[Tried]
    limit: int

    @property
    def accurate(self) -> bool:
        return bool(self.cases) and all(each.right for each in self.cases)

    @property
    def quick(self) -> bool:
        return bool(self.cases) and all(each.seconds <= self.limit * _SHARE_OF_LIMIT for each in self.cases)

    def text(self) -> str:
        if not self.cases:
            return "This Hermes gives the plugin no model here, so there is no judge to try."
        lines = [
            f"{'right' if each.right else 'WRONG':5} {each.seconds:5.1f} s  {each.case}: {each.detail}"
            for each in self.cases
        ]
        right, slowest = sum(each.right for each in self.cases), max(each.seconds for each in self.cases)
        lines.append(
            f"{'Accurate' if self.accurate else 'Not accurate'} enough: {right} of {len(self.cases)} right."
        )
        lines.append(
            f"{'Quick' if self.quick else 'Not quick'} enough: {slowest:.1f} s of {self.limit} at most."
        )
        if not (self.accurate and self.quick):
            lines.append(
                "Choose another model with `hermes model` (auxiliary, Upheld), raise rulings.judge_seconds,"
                " or set rulings.judge to false. While the judge fails, only words are compared."
            )
        return "\n".join([*lines, "A few cases can show that a judge is poor, but not that it is good."])


def try_judge(hermes: Hermes) -> Trial:
    limit = Settings.parse(hermes.settings("rulings")).judge_seconds
    ask = partial(hermes.ask_model, seconds=limit)
    return Trial([_try(ask, *case) for case in _CASES] if hermes.has_model() else [], limit)


def run(hermes: Hermes, *, as_json: bool) -> int:
    trial = try_judge(hermes)
    ok = trial.accurate and trial.quick
    result = {"ok": ok, "accurate": trial.accurate, "quick": trial.quick, "limit_seconds": trial.limit}
    cases = [each._asdict() for each in trial.cases]
    print(json.dumps({**result, "cases": cases}, indent=2) if as_json else printable(trial.text()))
    return 0 if ok else 1


def _try(ask: AskModel, case: str, reason: str, settled_by: str | None) -> Tried:
    started = time.monotonic()
    match = decide(Block(reason), Matcher(_BOARD), judge=ask).match
    seconds = round(time.monotonic() - started, 2)
    fate, detail = match.hearing or ("error", "the judge was not asked")
    is_right = (
        bool(match.hearing and match.hearing.is_usable) and (match.ruling and match.ruling.id) == settled_by
    )
    return Tried(case, is_right, fate, detail, seconds)
