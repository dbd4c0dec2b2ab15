"""Reading leaves every byte as it was, whether Hermes is idle, running or gone."""

import os
import sqlite3
import subprocess
import sys

import pytest

from upheld.kanban import ChangedWhileRead, DatabaseError, read_history, read_only
from upheld_harness.suites.backtest.synthetic import new_board

WRITER = """
import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
connection.execute("INSERT INTO tasks (id) VALUES ('committed')")
connection.execute("BEGIN IMMEDIATE")
connection.execute("INSERT INTO tasks (id) VALUES ('uncommitted')")
print(flush=True)
sys.stdin.read()
os._exit(0)
"""


@pytest.fixture
def path(tmp_path):
    with new_board(path := tmp_path / "odd ?#% name" / "kanban.db") as board:
        board.card("old")
    return path


def files(path):
    return {each.name: each.read_bytes() for each in path.parent.iterdir()}


def test_an_idle_database_gets_no_side_files(path):
    before = files(path)
    assert list(read_history(path).cards) == ["old"]
    assert files(path) == before


@pytest.mark.parametrize("hermes", ["running", "crashed", "backed up"])
def test_rows_in_the_log_are_read_and_nothing_changes(path, hermes):
    with subprocess.Popen(
        [sys.executable, "-c", WRITER, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as writer:
        writer.stdout.readline()
        if hermes != "running":
            writer.communicate()
        if hermes == "backed up":
            path.with_name("kanban.db-shm").unlink()
        before = files(path)
        assert list(read_history(path, outside_hermes=True).cards) == ["old", "committed"]
        assert files(path) == before


def test_a_write_during_an_unlocked_read_is_noticed(path):
    with pytest.raises(ChangedWhileRead), read_only(path):
        os.utime(path, (1, 1))


def test_the_connection_cannot_write(path):
    with read_only(path) as connection, pytest.raises(sqlite3.OperationalError, match="readonly"):
        connection.execute("DELETE FROM tasks")


@pytest.mark.parametrize("content", [None, b"", b"not a database" * 100])
def test_another_file_is_refused_by_name(tmp_path, content):
    if content is not None:
        (tmp_path / "other.db").write_bytes(content)
    with pytest.raises(DatabaseError, match=r"other\.db"):
        read_history(tmp_path / "other.db")
