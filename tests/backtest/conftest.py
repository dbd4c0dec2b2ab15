import io
import json
import sys
from itertools import count
from typing import NamedTuple

import pytest

from upheld_harness.cli import main
from upheld_harness.runs import Run, read_run
from upheld_harness.suites.backtest.synthetic import new_board


class Ended(NamedTuple):
    code: int
    out: str
    err: str


class Backtest(NamedTuple):
    run: Run
    report: dict

    @property
    def outcomes(self):
        return [(row["card"], row["outcome"]) for row in self.run.rows if row["suite"] == "veto"]


@pytest.fixture
def upheld(monkeypatch, capsys, tmp_path):
    """The command line, for a user whose home folder is empty."""
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    for name in ("HERMES_HOME", "HERMES_KANBAN_HOME", "HERMES_KANBAN_DB"):
        monkeypatch.delenv(name, raising=False)

    def upheld(*args, typed=""):
        monkeypatch.setattr(sys, "argv", ["upheld", *map(str, args)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        with pytest.raises(SystemExit) as end:
            main()
        return Ended(end.value.code, *capsys.readouterr())

    return upheld


@pytest.fixture
def backtest(upheld, tmp_path):
    numbers = count()

    def backtest(*args):
        folder = tmp_path / f"run-{next(numbers)}"
        ended = upheld("backtest", *args, "--out", folder, "--json")
        assert ended.code == 0, ended.err
        run = read_run(folder)
        assert run.damage() == []
        return Backtest(run, json.loads(ended.out))

    return backtest


@pytest.fixture
def home(tmp_path):
    (tmp_path / "hermes").mkdir()
    (tmp_path / "hermes" / "config.yaml").touch()
    return tmp_path / "hermes"


@pytest.fixture
def answered(home):
    """Write a board on which each (card, question, answer) is released before the next card asks."""

    def answered(*cards, path="kanban.db"):
        with new_board(home / path) as board:
            for number, (card, question, answer) in enumerate(cards, 1):
                board.block(card, question, 1000 * number)
                board.unblock(card, answer, 1000 * number + 60)
        return home / path

    return answered


@pytest.fixture
def snapshot():
    def snapshot(folder):
        return {
            path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
            for path in [folder, *folder.rglob("*")]
        }

    return snapshot
