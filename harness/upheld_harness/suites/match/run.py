"""Running systems over corpora, one row for each question and system."""

import statistics
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from upheld.rulings import Ruling
from upheld.rulings.messages import ruling_line

from ...console import progress
from ...corpus import Corpus, Query
from ...errors import InputError
from ...runs import Row, Run, write_run
from .custom import custom_system
from .plugin import judge, offline
from .prediction import TOP, Predict, Prediction, System
from .replies import REPLIES, Failure, Reply, write_replies
from .similarity import THRESHOLDS, bm25, minilm
from .word_matcher import word_matcher

SYSTEMS: dict[str, System] = {"baseline": word_matcher, "bm25": bm25, "minilm": minilm, "offline": offline}

_COLUMNS = (
    pa.field("board", pa.string(), nullable=False),
    # A null `expected` means "no ruling settles it" only where this is true.
    pa.field("scored", pa.bool_(), nullable=False),
    pa.field("outcome", pa.string()),
    pa.field("candidates", pa.list_(pa.string()), nullable=False),
    pa.field("confidence", pa.float64()),
    pa.field("text", pa.string()),
    # The wording of the candidates and of the expected ruling, so that a run explains itself.
    pa.field("rulings", pa.list_(pa.string()), nullable=False),
)


@dataclass(frozen=True)
class Plan:
    """What to run. The manifest keeps it, so that a run can be made again."""

    systems: Sequence[str]
    sample: int | None = None
    keep_text: bool = True
    model: str | None = None
    """The judge's name, for the tables."""
    replies: Mapping[str, Reply | Failure] = field(default_factory=dict)

    def sampled(self, corpora: Sequence[Corpus]) -> list[Corpus]:
        return [corpus.sample(self.sample) if self.sample else corpus for corpus in corpora]


def load_system(name: str) -> System:
    if name in SYSTEMS:
        return SYSTEMS[name]
    if ":" in name:
        return custom_system(name)
    raise InputError(f"unknown system {name}; choose {', '.join(SYSTEMS)}, judge or module:callable")


def run_match(corpora: Sequence[Corpus], plan: Plan, folder: Path) -> Run:
    used: dict[str, Reply] = {}
    answered = judge(plan.replies, lambda reply: used.update({reply.id: reply}))
    systems = {name: answered if name == "judge" else load_system(name) for name in plan.systems}
    rows, seconds = _run(plan.sampled(corpora), systems, plan.keep_text)
    settings: dict[str, Any] = {"systems": list(systems), "sample": plan.sample, "text": plan.keep_text}
    settings["thresholds"] = {name: THRESHOLDS[name] for name in systems if name in THRESHOLDS}
    files = []
    if "judge" in systems:
        settings |= {"model": plan.model, "usage": _usage(list(used.values()))}
        if plan.keep_text:
            files.append(folder / REPLIES)
            write_replies(folder / REPLIES, used.values())
    return write_run(
        folder,
        "match",
        rows,
        columns=_COLUMNS,
        corpora=[corpus.digest for corpus in corpora],
        settings=settings,
        files=files,
        timings={
            "median_ms": {name: round(1000 * statistics.median(each), 3) for name, each in seconds.items()}
        },
    )


def _usage(replies: Sequence[Reply]) -> dict[str, int | None]:
    """Token totals are null where the replies did not state them."""
    usage: dict[str, int | None] = {"calls": len(replies)}
    for name in ("prompt_tokens", "completion_tokens"):
        counts = [count for reply in replies if (count := getattr(reply, name)) is not None]
        usage[name] = sum(counts) if counts else None
    return usage


def _run(
    corpora: Sequence[Corpus], systems: Mapping[str, System], keep_text: bool
) -> tuple[list[Row], dict[str, list[float]]]:
    rows: list[Row] = []
    seconds: dict[str, list[float]] = defaultdict(list)
    with progress("Matching", len(systems) * sum(len(corpus.queries) for corpus in corpora)) as advance:
        for corpus in corpora:
            by_id = {board: {each.id: each for each in rulings} for board, rulings in corpus.boards.items()}
            for name, system in systems.items():
                boards = {board: system(rulings) for board, rulings in corpus.boards.items()}
                for query in corpus.queries:
                    started = time.perf_counter()
                    prediction = _predict(boards[query.board], query.text)
                    seconds[name].append(time.perf_counter() - started)
                    row = {
                        "suite": "match",
                        "corpus": corpus.name,
                        "system": name,
                        **_verdict(query, prediction),
                    }
                    rows.append(row | (_texts(query, prediction, by_id[query.board]) if keep_text else {}))
                    advance()
    return rows, seconds


def _predict(predict: Predict, text: str) -> Prediction:
    try:
        return predict(text)
    except Exception as error:  # A broken system is not a wrong answer, and must not cost the other rows.
        return Prediction("pass", reason=f"{type(error).__name__}: {error}", status="error")


def _verdict(query: Query, prediction: Prediction) -> Row:
    return {
        "case_id": query.id,
        "board": query.board,
        "kind": query.kind,
        "scored": query.scored,
        "expected": query.expect,
        "status": prediction.status,
        "outcome": prediction.outcome,
        "observed": prediction.candidates[0] if prediction.outcome == "veto" else None,
        "candidates": list(prediction.candidates[:TOP]),
        "confidence": prediction.confidence,
        "rulings": [],
    }


def _texts(query: Query, prediction: Prediction, rulings: Mapping[str, Ruling]) -> Row:
    ids = dict.fromkeys([*prediction.candidates[:TOP], *filter(None, [query.expect])])
    lines = [ruling_line(rulings[id], 400) for id in ids]
    return {
        "text": query.text,
        "reason": prediction.reason.encode(errors="replace").decode(),
        "rulings": lines,
    }
