"""One real question, with the rulings that it met, as a scenario file."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from upheld.rulings import Block, Decision, Matcher, Ruling, decide
from upheld.text import one_line, printable

from .errors import InputError
from .runs import Row, Run, check_target
from .suites.backtest.standing import Standing

# Each ruling costs the scenario a Hermes command. The others only weigh the words, which seldom matters.
_RULINGS_KEPT = (5, 25)
_HEADER = """\
# Made by `upheld capture` from {case}. Run it with: upheld scenario FILE
# It holds your history's text, with likely secrets masked. Read it before you share it.
"""


def question_row(run: Run, case: str) -> Row:
    """By a case's id, or the latest question of the card with this id."""
    if run.manifest.suite != "backtest" or not run.manifest.settings.get("text"):
        raise InputError("only a backtest that kept its text can be captured from", run.folder)
    if damage := run.damage():
        raise InputError(f"{damage[0]}; run the backtest again")
    questions = [row for row in run.rows if row["suite"] == "veto"]
    if not (rows := [row for row in questions if case in (row["case_id"], row["card"])]):
        examples = ", ".join(row["case_id"] for row in questions[-3:]) or "none"
        raise InputError(f"no card or case {case} asked a question; the latest that did: {examples}")
    if len(boards := {row["board"] for row in rows}) > 1:
        raise InputError(
            f"{case} is on the boards {', '.join(sorted(boards))}; give a case, such as {rows[-1]['case_id']}"
        )
    return rows[-1]


def scenario_of(run: Run, row: Row, stopped: bool | None) -> dict[str, Any]:
    """`stopped` says whether the block should be stopped. None expects what the plugin does today."""
    standing = Standing(run).at(row)
    for count in _RULINGS_KEPT:
        reason, rulings = _renumbered(row, standing, count)
        decision = decide(Block(reason, row["kind"]), Matcher(rulings))
        if (decision.outcome, decision.sent_back) == (row["outcome"], bool(row.get("sent_back"))):
            break
    steps: list[dict[str, Any]] = [step for ruling in rulings for step in _saving(ruling)]
    steps.append({"card": {"name": "card", "title": _inert(one_line(row["title"] or row["card"], 200))}})
    asking = {
        "call": "kanban_block",
        "args": {"reason": reason, **({"kind": row["kind"]} if row["kind"] else {})},
    }
    finishing = {"call": "kanban_complete", "args": {"summary": "Went on, per precedent {{id}}."}}
    script = [asking, {"when": {"result": r'\[upheld\].*"id": "(?P<id>P-\d+)"'}, "then": [finishing]}]
    steps.append(
        {
            "name": "asks",
            "dispatch": "card",
            **_judge(row, rulings),
            "script": script,
            "expect": _expected(row, decision, stopped),
        }
    )
    has_judge = row["system"] == "judge"
    return {
        "about": _inert(f"A worker asks: {one_line(row['text'], 100)}"),
        "modes": ["enforce"],
        "scripted_only": True,
        **({} if has_judge else {"settings": {"rulings.judge": False}}),
        "steps": steps,
    }


def _renumbered(row: Row, standing: Sequence[dict[str, Any]], count: int) -> tuple[str, list[Ruling]]:
    """The related rulings and then the newest, with the ids that a new home will give them."""
    by_id = {term["id"]: term for term in standing}
    ids = [id for id in dict.fromkeys([*row["candidates"], *reversed(by_id)]) if id in by_id][:count]
    new_ids = {id: f"P-{number}" for number, id in enumerate(ids, 1)}
    rulings = [
        Ruling(
            new_ids[id],
            _inert(by_id[id]["question"]),
            _inert(by_id[id]["ruling"]),
            tuple(map(_inert, by_id[id]["keys"])),
            tuple(map(_inert, by_id[id]["also"])),
            advice_only=by_id[id].get("advice_only", False),
        )
        for id in ids
    ]
    return re.sub(r"\bP-\d+\b", lambda cited: new_ids.get(cited[0], cited[0]), _inert(row["text"])), rulings


def _saving(ruling: Ruling) -> list[dict[str, Any]]:
    flags = [
        f"--question={ruling.question}",
        f"--ruling={ruling.ruling}",
        *(f"--also={each}" for each in ruling.also),
    ]
    flags += [f"--keys={','.join(ruling.keys)}"] if ruling.keys else []
    advising = [{"hermes": ["precedent", "advise", ruling.id]}] if ruling.advice_only else []
    return [{"hermes": ["precedent", "add", *flags]}, *advising]


def _judge(row: Row, rulings: Sequence[Ruling]) -> dict[str, Any]:
    """The scripted judge repeats the real one's verdict. Its ruling is the first candidate."""
    return {"judge": {"settles": rulings[0].id}} if row.get("fate") == "settled" else {}


def _expected(row: Row, decision: Decision, stopped: bool | None) -> dict[str, Any]:
    if stopped is None:
        stopped = (
            bool(row["observed"] or row["sent_back"])
            if row["system"] == "judge"
            else bool(decision.stopped_by)
        )
    return {"status": "done", "vetoes": 1} if stopped else {"status": "blocked", "vetoes": 0}


def _inert(text: str) -> str:
    """A scenario would read `{{name}}` as a variable, and a command cannot take control characters."""
    return re.sub(r"\{(?=\{)", "{ ", printable(text))


def write_scenario(scenario: dict[str, Any], case: str, path: Path) -> None:
    """Into a new file that only its owner can read."""
    check_target(path, (), "--out")
    text = _HEADER.format(case=printable(one_line(case, 80)))
    text += yaml.safe_dump(scenario, sort_keys=False, allow_unicode=True, width=110)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise InputError("exists already; name another file with --out", path) from None
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(text)
