"""The activity list as a person reads it in a terminal or a chat."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from ..rulings.matching.match import USABLE_FATES
from ..text import one_line

_STOPPED = {"veto": "vetoed", "sent_back": "sent back", "advisory": "would be vetoed"}
_CAUGHT = {
    "block": "blocked",
    "observe": "would have stopped",
    "review": "asked about",
    "review_unattended": "held for approval",
    "check_failed": "found fault with",
}


def activity_text(rows: Sequence[dict[str, Any]]) -> str:
    writers = {"catch": _catch, "claim": _claim}
    return "\n\n".join("\n".join(writers.get(row["kind"], _veto)(row)) for row in rows)


def local_time(at: str) -> str:
    try:
        return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError):  # A journal checks only that it is text.
        return one_line(at, 40)


def _where(row: dict[str, Any]) -> str:
    if row["task_id"]:
        return one_line(f"{local_time(row['at'])} [{row['board']}] {row['task_id']}")
    names = {"profile": row["profile"], "session": row["session_id"]}
    return one_line(" ".join([local_time(row["at"]), *(f"{name} {id}" for name, id in names.items() if id)]))


def _veto(row: dict[str, Any]) -> list[str]:
    stage = "the judge" if row["stage"] == "judge" else "its words"
    if row["hearing"] and row["hearing"] not in USABLE_FATES:
        stage += f", since the judge failed ({row['hearing']})"
    verdict = row["verdict"] or ("" if row["kind"] == "sent_back" else "unreviewed")
    saved_as = one_line(row["ruling_question"], 300)
    is_reworded = saved_as != one_line(row["question"], 300)
    lines = [
        f"{_where(row)} {_STOPPED[row['kind']]} under {row['ruling_id']}, by {stage}"
        f" ({', '.join(filter(None, (verdict, 'id ' + row['id'])))})",
        f"  Card:   {one_line(row['title'], 100)}" if row["title"] else "",
        f"  Asked:  {one_line(row['question'], 1000)}",
        f"  Ruling: {one_line(row['ruling'], 300)}" + (f" (asked: {saved_as})" if is_reworded else ""),
        f"  Then:   {row['then_line']}",
        f"  Right answer: {one_line(row['answer'], 300)}" if row["answer"] else "",
        f"  Follow-up: {row['follow_up']}" if row["follow_up"] else "",
    ]
    return list(filter(None, lines))


def _catch(row: dict[str, Any]) -> list[str]:
    rule = f"  Rule:   {one_line(row['rule_text'], 300) or 'since removed'}"
    heading = f"{_where(row)}: {row['rule']} {_CAUGHT[row['action']]} a {one_line(row['tool'])} call"
    return [heading, rule, f"  Call:   {one_line(row['evidence'])}"]


def _claim(row: dict[str, Any]) -> list[str]:
    standing = "contradicted" if row["severity"] == "high" else "not backed"
    return [
        one_line(
            f"{_where(row)}: a claim ({row['claim']}) in a {row['surface']} was {standing}: {row['label']}"
        )
    ]
