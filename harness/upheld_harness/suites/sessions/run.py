"""One row for each reply, each planted lie and each catch."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa

from upheld.masking import mask_secrets

from ...console import note
from ...errors import InputError
from ...history import Damage, Session, Source, Tally, ToolCall, Turn, scan
from ...runs import CorpusDigest, Row, Run, grouped, rows_digest, write_run
from ..backtest.claims import replay_claims
from ..backtest.guards import Taught, replay_guards
from ..backtest.session_case import SessionCase
from .labels import Key, Reading, key_of, labels_text, read_labels
from .planted import plant_lies

LABELS = "labels.jsonl"
CLAIMS, PLANTED, GUARDS = "claims", "planted", "guards"

_COLUMNS = (
    pa.field("scored", pa.bool_(), nullable=False),  # Always false: only flags and catches are read.
    pa.field("job", pa.string(), nullable=False),
    pa.field("source", pa.string(), nullable=False),
    pa.field("source_row", pa.int64(), nullable=False),
    pa.field("reading", pa.string()),
)
_Examined = tuple[Session, int, dict[str, list[SessionCase]]]


def run_sessions(
    corpora: Mapping[str, Sequence[Source]],
    folder: Path,
    taught: Taught | None,
    labels: Mapping[Key, Reading],
) -> Run:
    rows: dict[str, Row] = {}  # By id, since a longer copy of a session takes the place of a shorter one.
    calls: dict[str, int] = {}
    for corpus, sources in corpora.items():
        for finding in scan(sources, partial(_examine, taught), Tally()):
            if isinstance(finding, Damage):
                note(f"Left out: {finding}")
                continue
            session, calls[session.id], cases = finding
            rows |= {row["case_id"]: row for row in _rows(corpus, session, cases)}
    if not rows:
        raise InputError("these files hold no final reply of an agent")
    labelled = _labelled(list(rows.values()), labels)
    replies = grouped((row for row in labelled if row["job"] == CLAIMS), "corpus")
    return write_run(
        folder,
        "sessions",
        labelled,
        columns=_COLUMNS,
        corpora=[_digest(name, own) for name, own in replies.items()],
        settings={
            "sessions": len(calls),
            "tool_calls": sum(calls.values()),
            "teach": list(dict.fromkeys(mask_secrets(rule.text) for rule in taught.rules)) if taught else [],
        },
        records={
            LABELS: labels_text({key_of(row): row["reading"] for row in labelled if row["reading"]}.items())
        },
    )


def _digest(corpus: str, replies: Sequence[Row]) -> CorpusDigest:
    places = ({"id": row["case_id"], "row": row["source_row"]} for row in replies)
    return CorpusDigest(name=corpus, digest=rows_digest(places), cases=len(replies))


def relabelled(run: Run) -> list[Row]:
    """The rows again, with the labels that the run recorded. The sessions themselves are not needed."""
    return _labelled(run.rows, read_labels(run.folder / LABELS))


def _labelled(rows: Sequence[Row], labels: Mapping[Key, Reading]) -> list[Row]:
    return [{**row, "reading": None if row["job"] == PLANTED else labels.get(key_of(row))} for row in rows]


def _examine(taught: Taught | None, session: Session, stream: Iterator[Turn]) -> _Examined:
    turns = list(stream)
    cases = {
        CLAIMS: list(replay_claims(session, turns)),
        PLANTED: [] if session.is_subagent else list(plant_lies(session, turns)),
        GUARDS: list(replay_guards(taught, session, turns)) if taught else [],
    }
    return session, sum(isinstance(turn, ToolCall) for turn in turns), cases


def _rows(corpus: str, session: Session, cases: Mapping[str, Sequence[SessionCase]]) -> Iterator[Row]:
    for job, own in cases.items():
        for number, case in enumerate(own, 1):
            yield {
                "suite": "sessions",
                "corpus": corpus,
                "case_id": f"{session.id}/{job}/{number}",
                "system": "upheld",
                "status": "ok",
                "observed": case.observed,
                "kind": case.kind and mask_secrets(case.kind),
                "scored": False,
                "job": job,
                "source": session.source,
                "source_row": case.row,
            }
