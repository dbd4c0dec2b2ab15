"""The bundled history, laid out as a Hermes home so that it takes the same path as a real one."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml

from upheld.kanban import board_database

from ...bundled import bundled
from .synthetic import BoardWriter, new_board, new_state, tool_exchange

_RETRY_SECONDS = 120


@contextmanager
def sample_history() -> Iterator[Path]:
    story = yaml.safe_load((bundled("fixtures") / "history" / "sample.yaml").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory(prefix="upheld-sample-") as folder:
        home = Path(folder)
        for name, cards in story["boards"].items():
            with new_board(board_database(home, name)) as board:
                _write_board(board, cards)
        with new_state(home / "state.db") as state:
            for id, session in story["sessions"].items():
                state.session(id)
                for message in _messages(id, session):
                    state.message(id, message)
        yield home


def _seconds(text: str) -> int:
    return int(datetime.fromisoformat(f"{text}Z").timestamp())


def _write_board(board: BoardWriter, cards: Mapping[str, Any]) -> None:
    steps = []
    for id, card in cards.items():
        board.card(id, card["title"])
        asked = _seconds(card["at"])
        for retry in range(card.get("times", 1)):
            if retry:
                steps.append((asked + retry * _RETRY_SECONDS - 60, id, "retry"))
            steps.append((asked + retry * _RETRY_SECONDS, id, "block"))
        if "released" in card:
            steps.append((_seconds(card["released"]), id, "release"))
    for at, id, step in sorted(steps):
        if step == "block":
            board.block(id, cards[id]["reason"], at, cards[id].get("kind", "needs_input"))
        else:
            board.unblock(id, cards[id].get("answer") if step == "release" else None, at)


def _messages(id: str, session: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    for number, turn in enumerate(session["turns"]):
        at = _seconds(session["at"]) + 10 * number
        if "tool" in turn:
            yield from tool_exchange(f"call_{id}_{number}", turn["tool"], turn["args"], turn["result"], at)
        else:
            ((role, content),) = turn.items()
            yield {"role": role, "content": content, "timestamp": at}
