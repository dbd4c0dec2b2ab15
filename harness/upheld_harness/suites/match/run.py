"""Running systems over corpora, one row for each question and system."""

import statistics
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from upheld.rulings import Ruling
from upheld.rulings.messages import ruling_line

from ...asking.replies import REPLIES, Failure, Reply, replies_text
from ...console import progress
from ...corpus import Corpus, Query
from ...errors import InputError
from ...runs import Row, Run, write_run
from ...runs.rows import own_columns
from ..functions import BREAKDOWNS, Function, import_names, load_function
from .custom import custom_system
from .judge import PLUGIN_SECONDS, Judge
from .plugin import offline
from .prediction import TOP, Predict, Prediction, System
from .similarity import THRESHOLDS, bm25, minilm
from .word_matcher import word_matcher

SYSTEMS: dict[str, System] = {"baseline": word_matcher, "bm25": bm25, "minilm": minilm, "offline": offline}

CALL_COLUMNS = (
    pa.field("fate", pa.string()),  # Null where no judge was due.
    pa.field("judge_seconds", pa.float64()),
    pa.field("prompt_tokens", pa.int64()),
    pa.field("completion_tokens", pa.int64()),
)
COLUMNS = (
    pa.field("board", pa.string(), nullable=False),
    # A null `expected` means "no ruling settles it" only where this is true.
    pa.field("scored", pa.bool_(), nullable=False),
    pa.field("outcome", pa.string()),
    pa.field("sent_back", pa.bool_(), nullable=False),
    pa.field("candidates", pa.list_(pa.string()), nullable=False),
    pa.field("shown", pa.list_(pa.string()), nullable=False),
    pa.field("confidence", pa.float64()),
    *CALL_COLUMNS,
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
    judges: Mapping[str | None, Mapping[str, Reply | Failure]] = field(default_factory=dict)
    """Replies by model, in place of `model` and `replies`. Of several, each is the system `judge@MODEL`."""
    judge_seconds: float = PLUGIN_SECONDS
    functions: Mapping[str, Function] = field(default_factory=dict)
    """Those of `systems` that were given as functions."""
    kept_columns: Sequence[str] = ()
    """The corpus's own columns that are kept even without `keep_text`."""

    def sampled(self, corpora: Sequence[Corpus]) -> list[Corpus]:
        return [corpus.sample(self.sample) if self.sample else corpus for corpus in corpora]


def load_system(name: str) -> System:
    if name in SYSTEMS:
        return SYSTEMS[name]
    if ":" in name:
        return custom_system(load_function(name))
    raise InputError(f"unknown system {name}; choose {', '.join(SYSTEMS)}, judge or module:callable")


def run_match(corpora: Sequence[Corpus], plan: Plan, folder: Path) -> Run:
    replies = (plan.judges or {plan.model: plan.replies}) if "judge" in plan.systems else {}
    judges = {model: Judge(own, plan.judge_seconds) for model, own in replies.items()}
    systems = dict(_systems(plan, judges))
    rows, extras, seconds = _run(plan.sampled(corpora), systems, plan)
    settings: dict[str, Any] = {"systems": list(plan.systems), "sample": plan.sample, "text": plan.keep_text}
    settings["thresholds"] = {name: THRESHOLDS[name] for name in systems if name in THRESHOLDS}
    settings |= {"functions": import_names(plan.functions)} if plan.functions else {}
    settings |= {"kept_columns": list(plan.kept_columns)} if plan.kept_columns and not plan.keep_text else {}
    settings |= {"encoding": corpora[0].encoding} if corpora and corpora[0].encoding else {}
    settings |= judge_settings(judges, plan.judge_seconds) if judges else {}
    medians = {name: round(1000 * statistics.median(each), 3) for name, each in seconds.items()}
    return write_run(
        folder,
        "match",
        rows,
        columns=[*COLUMNS, *own_columns(rows, extras, COLUMNS)],
        corpora=[corpus.digest for corpus in corpora],
        settings=settings,
        records={REPLIES: replies_text(used_replies(judges))} if judges and plan.keep_text else {},
        sources={corpus.name: corpus.path for corpus in corpora},
        timings={"median_ms": dict(medians)},
    )


def _systems(plan: Plan, judges: Mapping[str | None, Judge]) -> Iterator[tuple[str, System]]:
    for name in plan.systems:
        if name in plan.functions:
            yield name, custom_system(plan.functions[name])
        elif name != "judge":
            yield name, load_system(name)
        else:
            for model, judge in judges.items():
                yield f"judge@{model or ''}" if len(judges) > 1 else "judge", judge.system()


def used_replies(judges: Mapping[str | None, Judge]) -> list[Reply]:
    return [
        reply.model_copy(update={"model": model if len(judges) > 1 else None})
        for model, judge in judges.items()
        for reply in judge.used.values()
    ]


def judge_settings(judges: Mapping[str | None, Judge], seconds: float) -> dict[str, Any]:
    """Token totals are null where the replies did not state them."""
    replies = used_replies(judges)
    usage: dict[str, int | None] = {"calls": len(replies)}
    for name in ("prompt_tokens", "completion_tokens"):
        counts = [count for reply in replies if (count := getattr(reply, name)) is not None]
        usage[name] = sum(counts) if counts else None
    named = {"models": list(judges)} if len(judges) > 1 else {"model": next(iter(judges))}
    return {**named, "judge_seconds": seconds, "usage": usage}


def _run(
    corpora: Sequence[Corpus], systems: Mapping[str, System], plan: Plan
) -> tuple[list[Row], list[Mapping[str, object]], dict[str, list[float]]]:
    """The rows, each row's own columns, and the seconds that each system took for each question."""
    rows: list[Row] = []
    extras: list[Mapping[str, object]] = []
    seconds: dict[str, list[float]] = defaultdict(list)
    with progress("Matching", len(systems) * sum(len(corpus.queries) for corpus in corpora)) as advance:
        for corpus in corpora:
            by_id = {board: {each.id: each for each in rulings} for board, rulings in corpus.boards.items()}
            for name, system in systems.items():
                for query, prediction, taken in _predictions(corpus, system):
                    texts = _texts(query, prediction, by_id[query.board]) if plan.keep_text else {}
                    rows.append({"corpus": corpus.name, "system": name, **_row(query, prediction), **texts})
                    extras.append(query.extras if plan.keep_text else _only(query.extras, plan.kept_columns))
                    seconds[name].append(taken)
                    advance()
    return rows, extras, seconds


def _predictions(corpus: Corpus, system: System) -> Iterator[tuple[Query, Prediction, float]]:
    """Each with the seconds that it took, or would have taken with the judge's call."""
    boards = {board: system(rulings) for board, rulings in corpus.boards.items()}
    for query in corpus.queries:
        started = time.perf_counter()
        prediction = predict_safely(boards[query.board], query.text)
        waited = (prediction.call and prediction.call.judge_seconds) or 0
        yield query, prediction, time.perf_counter() - started + waited


def predict_safely(predict: Predict, text: str) -> Prediction:
    try:
        return predict(text)
    except BREAKDOWNS as error:  # A broken system is not a wrong answer, and must not cost the other rows.
        return Prediction("pass", reason=f"{type(error).__name__}: {error}", status="error")


def _only(extras: Mapping[str, object], names: Sequence[str]) -> dict[str, object]:
    return {name: value for name, value in extras.items() if name.lower() in map(str.lower, names)}


def _row(query: Query, prediction: Prediction) -> Row:
    return {
        "suite": "match",
        "case_id": query.id,
        "board": query.board,
        "kind": query.kind,
        "scored": query.scored,
        "expected": query.expect,
        "status": prediction.status,
        "outcome": prediction.outcome,
        "sent_back": prediction.sent_back,
        "observed": prediction.candidates[0] if prediction.outcome == "veto" else None,
        "candidates": list(prediction.candidates[:TOP]),
        "shown": prediction.shown_ids,
        "confidence": prediction.confidence,
        "rulings": [],
        **(prediction.call._asdict() if prediction.call else {}),
    }


def _texts(query: Query, prediction: Prediction, rulings: Mapping[str, Ruling]) -> Row:
    ids = dict.fromkeys([*prediction.candidates[:TOP], *filter(None, [query.expect])])
    return {
        "text": query.text,
        "reason": prediction.reason.encode(errors="replace").decode(),
        "rulings": [ruling_line(rulings[id], 400) for id in ids],
    }
