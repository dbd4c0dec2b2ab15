"""A replayed board as rows, with secrets masked. Decisions are made before masking, on the real text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa

from upheld.masking import mask_secrets
from upheld.rulings import Decision, Ruling
from upheld.rulings.messages import ruling_line

from ...runs import Row
from ..match.run import CALL_COLUMNS
from .agreement import Agreement, compare_answers
from .questions import BoardHistory
from .replay import Decided, Question
from .times import iso_time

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
    pa.field("passage", pa.string()),  # Why the block went through, whatever the match said.
    pa.field("really", pa.string()),  # `vetoed` or `sent back`, where the installed plugin did that.
    pa.field("client", pa.string()),
    pa.field("profile", pa.string()),  # Only where it keeps its rulings to itself.
    *CALL_COLUMNS,
    pa.field("candidates", pa.list_(pa.string())),
    pa.field("cluster", pa.string()),  # The first case that asked the same thing.
    pa.field("blocks", pa.int64()),
    pa.field("vetoed_blocks", pa.int64()),
    pa.field("waited_seconds", pa.float64()),  # Over those of its blocks that ended.
    pa.field("released", pa.bool_()),
    pa.field("answered", pa.bool_()),
    pa.field("agreement", pa.string()),  # Null unless the block was stopped and later answered.
    pa.field("revision", pa.int64()),  # Picks the rulings of that time from rulings.jsonl.
    pa.field("title", pa.string()),
    pa.field("text", pa.string()),
    pa.field("answer", pa.string()),
    pa.field("applied", pa.string()),  # The answer of the ruling that stopped it.
    pa.field("rulings", pa.list_(pa.string())),
)


class _Shown(NamedTuple):
    block: Decided
    answer: str | None
    agreement: Agreement | None


def board_rows(
    board: BoardHistory, questions: Sequence[Question], keep_text: bool, system: str = "offline"
) -> Iterator[Row]:
    asked: Counter[str] = Counter()
    clusters: dict[int, str] = {}
    for cluster, blocks in questions:
        shown, card = _shown(blocks), blocks[0].ask.blocked.task_id
        asked[card] += 1
        case = f"{board.name}/{card}/{asked[card]}"
        names = {
            "suite": "veto",
            "corpus": board.name,
            "board": board.name,
            "case_id": case,
            "system": system,
        }
        texts = _texts(shown, board.titles.get(card, "")) if keep_text else {"rulings": []}
        yield (
            names
            | {"cluster": clusters.setdefault(cluster, case)}
            | _decided(shown)
            | _waited(blocks)
            | texts
        )


def _decided(shown: _Shown) -> Row:
    ask, decision, revision, prediction = shown.block
    related = [ruling.id for ruling in decision.match.related]
    return {
        "status": prediction.status if prediction else "ok",
        "observed": related[0] if decision.outcome == "veto" else None,
        "kind": ask.blocked.kind,
        "time": iso_time(ask.blocked.at),
        "source": ask.source,
        "card": ask.blocked.task_id,
        "client": ask.card.client,
        "profile": ask.card.profile,
        "scored": False,
        "outcome": decision.outcome,
        "sent_back": decision.sent_back,
        "passage": decision.passage,
        "candidates": related,
        "answered": shown.answer is not None,
        "agreement": shown.agreement,
        "revision": revision,
        **(prediction.call._asdict() if prediction and prediction.call else {}),
    }


def _waited(blocks: Sequence[Decided]) -> Row:
    """A block that was really stopped never reached the board, so it has no wait."""
    stays = [each.ask.blocked for each in blocks if not each.ask.really]
    waits = [max(each.released_at - each.at, 0) for each in stays if each.released_at is not None]
    return {
        "blocks": len(blocks),
        "vetoed_blocks": sum(each.decision.outcome == "veto" for each in blocks),
        "really": next((each.ask.really for each in blocks if each.ask.really), None),
        "waited_seconds": sum(waits) if waits else None,
        "released": not stays or stays[-1].released_at is not None,
    }


def _shown(blocks: Sequence[Decided]) -> _Shown:
    """The first block stands for them all, unless stopping a later one would have gone against the person."""
    judged, answer = [], None
    for block in reversed(blocks):
        answer = block.ask.answer or answer
        ruling = block.decision.stopped_by
        agreement = compare_answers(block.ask.text, ruling.ruling, answer) if ruling and answer else None
        judged.append(_Shown(block, answer, agreement))
    return next((each for each in reversed(judged) if each.agreement == "differs"), judged[-1])


def _texts(shown: _Shown, title: str) -> Row:
    ask, decision, _, prediction = shown.block
    related = [masked_ruling(ruling) for ruling in decision.match.related]
    text = mask_secrets(ask.text)
    answer = shown.answer and mask_secrets(shown.answer, answering=ask.text)
    # Reasons quote cut and lower-cased words, in which a secret has lost the shape that it is known by.
    is_safe = text == ask.text and related == decision.match.related
    reasons = list(decision.reasons if is_safe else [_withheld(decision)])
    if prediction and prediction.status != "ok":
        reasons = list(dict.fromkeys([mask_secrets(prediction.reason.partition("\n")[0]), *reasons]))
    if answer:
        reasons.append(f"the person answered{f' ({shown.agreement})' if shown.agreement else ''}: {answer}")
    return {
        "title": mask_secrets(title) or None,
        "text": text,
        "answer": answer,
        "applied": related[0].ruling if decision.stopped_by else None,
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
