"""A replayed board as rows, with secrets masked. Decisions are made before masking, on the real text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa

from upheld.masking import mask_secrets
from upheld.rulings import Decision, Ruling
from upheld.rulings.messages import ruling_line

from ...runs import Row
from .agreement import Agreement, compare_answers
from .questions import BoardHistory
from .replay import Decided, Question

# Rows of guards and claims leave the veto's columns null.
COLUMNS = (
    pa.field("time", pa.string()),  # Of the block that the row shows, as ISO 8601 in UTC.
    pa.field("source", pa.string(), nullable=False),
    pa.field("source_row", pa.int64()),  # A message's id in a database, or a line of a file.
    pa.field("board", pa.string()),
    pa.field("card", pa.string()),
    pa.field("scored", pa.bool_(), nullable=False),  # Always false: a history has no labels.
    pa.field("outcome", pa.string()),
    pa.field("sent_back", pa.bool_()),
    pa.field("candidates", pa.list_(pa.string())),
    pa.field("cluster", pa.string()),  # The first case that asked the same thing.
    pa.field("blocks", pa.int64()),
    pa.field("vetoed_blocks", pa.int64()),
    pa.field("waited_seconds", pa.float64()),  # Over those of its blocks that ended.
    pa.field("released", pa.bool_()),
    pa.field("answered", pa.bool_()),
    pa.field("agreement", pa.string()),  # Null without both a veto and an answer.
    pa.field("revision", pa.int64()),  # Picks the rulings of that time from rulings.jsonl.
    pa.field("title", pa.string()),
    pa.field("text", pa.string()),
    pa.field("answer", pa.string()),
    pa.field("applied", pa.string()),  # The vetoing ruling's answer.
    pa.field("rulings", pa.list_(pa.string())),
)


class _Shown(NamedTuple):
    block: Decided
    answer: str | None
    agreement: Agreement | None


def board_rows(board: BoardHistory, questions: Sequence[Question], keep_text: bool) -> Iterator[Row]:
    asked: Counter[str] = Counter()
    clusters: dict[int, str] = {}
    for cluster, blocks in questions:
        shown = _shown(blocks)
        ask, decision, revision = shown.block
        card = ask.blocked.task_id
        asked[card] += 1
        case = f"{board.name}/{card}/{asked[card]}"
        stays = [each.ask.blocked for each in blocks]
        waits = [max(each.released_at - each.at, 0) for each in stays if each.released_at is not None]
        related = [ruling.id for ruling in decision.match.related]
        row = {
            "suite": "veto",
            "corpus": board.name,
            "case_id": case,
            "system": "offline",
            "status": "ok",
            "observed": related[0] if decision.outcome == "veto" else None,
            "kind": ask.blocked.kind,
            "time": iso_time(ask.blocked.at),
            "source": ask.source,
            "board": board.name,
            "card": card,
            "scored": False,
            "outcome": decision.outcome,
            "sent_back": decision.sent_back,
            "candidates": related,
            "cluster": clusters.setdefault(cluster, case),
            "blocks": len(blocks),
            "vetoed_blocks": sum(each.decision.outcome == "veto" for each in blocks),
            "waited_seconds": sum(waits) if waits else None,
            "released": stays[-1].released_at is not None,
            "answered": shown.answer is not None,
            "agreement": shown.agreement,
            "revision": revision,
            "rulings": [],
        }
        yield row | (_texts(shown, board.titles.get(card, "")) if keep_text else {})


def _shown(blocks: Sequence[Decided]) -> _Shown:
    """The first block stands for them all, unless vetoing a later one would have gone against the person."""
    judged, answer = [], None
    for block in reversed(blocks):
        answer = block.ask.answer or answer
        ruling = block.decision.match.ruling if block.decision.outcome == "veto" else None
        agreement = compare_answers(block.ask.text, ruling.ruling, answer) if ruling and answer else None
        judged.append(_Shown(block, answer, agreement))
    return next((each for each in reversed(judged) if each.agreement == "differs"), judged[-1])


def _texts(shown: _Shown, title: str) -> Row:
    ask, decision, _ = shown.block
    related = [masked_ruling(ruling) for ruling in decision.match.related]
    text = mask_secrets(ask.text)
    answer = shown.answer and mask_secrets(shown.answer, answering=ask.text)
    # Reasons quote cut and lower-cased words, in which a secret has lost the shape that it is known by.
    is_safe = text == ask.text and related == decision.match.related
    reasons = list(decision.reasons if is_safe else [_withheld(decision)])
    if answer:
        reasons.append(f"the person answered{f' ({shown.agreement})' if shown.agreement else ''}: {answer}")
    return {
        "title": mask_secrets(title) or None,
        "text": text,
        "answer": answer,
        "applied": related[0].ruling if decision.outcome == "veto" else None,
        "reason": "\n".join(reasons),
        "rulings": [ruling_line(ruling, 400) for ruling in related],
    }


def _withheld(decision: Decision) -> str:
    passage = f" ({decision.passage})" if decision.passage else ""
    return f"{decision.outcome}{passage}; the reasons are left out, since they may quote a secret"


@lru_cache(maxsize=20_000)
def masked_ruling(ruling: Ruling) -> Ruling:
    return replace(
        ruling,
        question=mask_secrets(ruling.question),
        ruling=mask_secrets(ruling.ruling, answering=ruling.question),
        keys=tuple(map(mask_secrets, ruling.keys)),
        also=tuple(map(mask_secrets, ruling.also)),
    )


def iso_time(at: float | None) -> str | None:
    try:
        return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if at else None
    except (ValueError, OverflowError, OSError):
        return None
