"""What the plugin takes from Hermes: its modules, its boards and its model."""

import ast
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from upheld.host import hermes
from upheld.host.commands import needs
from upheld.host.hermes import IMPORTS, Hermes, imported
from upheld.host.hooks import HOOKS
from upheld.host.rulings import cards
from upheld.kanban import read_history
from upheld.rulings import RulingError

PLUGIN = Path(hermes.__file__).parents[1]


def _modules_named(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "modules.get")):
            yield getattr(node.args[0], "value", ".")


def test_no_other_file_imports_from_hermes():
    sources = {path: path.read_text() for path in (PLUGIN / "host").rglob("*.py") if path.name != "hermes.py"}
    outside = {
        (path.name, module)
        for path, source in sources.items()
        for module in _modules_named(source)
        if isinstance(module, str) and module.partition(".")[0] not in {"", *sys.stdlib_module_names}
    }
    assert not outside


def test_a_name_is_found_where_either_host_keeps_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "hermes_cli.kanban_db", SimpleNamespace(connect_closing="old"))
    assert imported("connect_closing") == "old"
    monkeypatch.setitem(sys.modules, "hermes_cli.kanban_db_connect", SimpleNamespace(connect_closing="new"))
    assert imported("connect_closing") == "new"
    with pytest.raises(ImportError, match=f"no add_comment in {IMPORTS['add_comment'].modules[0]}"):
        imported("add_comment")


@pytest.fixture
def board(operator, tmp_path):
    with operator.kanban.connect_closing() as connection:
        id = operator.kanban.create_task(
            connection, title="Export", assignee="default", workspace_kind="dir", workspace_path=str(tmp_path)
        )
    database = operator.root / "kanban.db"
    return database, read_history(database).cards[id]


def test_a_follow_up_is_made_once_in_its_parents_folder(board, tmp_path):
    database, card = board
    cards.comment_on(database, card.id, "dana", "That veto was wrong.")
    made = {cards.create_follow_up(database, card, "dana", "Redo", "As CSV.", key="redo") for _ in range(2)}
    history = read_history(database)
    [child] = [history.cards[id] for id in made]
    assert (child.status, child.assignee, child.workspace_path) == ("todo", "default", str(tmp_path))
    assert history.last_comments[card.id] == "That veto was wrong."


def test_a_locked_board_is_given_up_on(board, monkeypatch):
    database, card = board
    monkeypatch.setattr(cards, "LOCK_SECONDS", 0.01)
    with closing(sqlite3.connect(database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(RulingError, match=f"could not comment on {card.id}: .* is locked by another"):
            cards.comment_on(database, card.id, "dana", "Hello")


@pytest.mark.parametrize(
    ("complete", "route"),
    [
        (lambda messages, timeout, task=None: SimpleNamespace(text=task), "upheld"),
        (lambda messages, timeout, model=None: SimpleNamespace(text=model), "small"),
    ],
    ids=["newer", "0.19"],
)
def test_the_users_choice_of_model_is_asked(complete, route, monkeypatch):
    config = {"auxiliary": {"upheld": {"provider": "auto", "model": "small"}}}
    monkeypatch.setattr(Hermes, "config", lambda _: config)
    llm = SimpleNamespace(complete=complete)
    host = Hermes(SimpleNamespace(llm=llm, register_auxiliary_task=lambda key, **_: None))
    host.offer_model_choice()
    assert host.ask_model([]) == route


@pytest.mark.parametrize(("command_line", "listed"), [(SimpleNamespace(cmd_model=print), 1), (None, 0)])
def test_an_old_host_is_not_made_to_import_its_command_line(command_line, listed, monkeypatch):
    monkeypatch.setitem(sys.modules, "hermes_cli.main", command_line)
    tasks, llm = [], SimpleNamespace(complete=lambda messages: None)
    ctx = SimpleNamespace(llm=llm, register_auxiliary_task=lambda key, **_: tasks.append(key))
    Hermes(ctx).offer_model_choice()
    assert len(tasks) == listed


def test_doctor_names_what_the_host_lacks_and_what_that_costs(operator, monkeypatch):
    def problems():
        return [each.message for each in needs.findings(Hermes(operator)) if each.is_problem]

    assert problems() == []
    monkeypatch.delattr(operator.kanban, "connect_closing")
    monkeypatch.setattr(operator.kanban, "reclaim_task", lambda connection, task_id: None)
    monkeypatch.setattr("hermes_cli.plugins.VALID_HOOKS", set(HOOKS) - {"on_session_finalize"})
    monkeypatch.setattr("agent.kanban_stop._TERMINAL_KANBAN_TOOLS", {"kanban_block", "kanban_park"})
    moved, changed, dropped, added = problems()
    assert "no connect_closing" in moved and "answering" in moved
    assert "no argument reason in reclaim_task" in changed
    assert "no hook on_session_finalize" in dropped and "restoring a vetoed question" in dropped
    assert "kanban_park" in added


def test_doctor_says_what_lets_an_old_host_use_the_chosen_model(host, monkeypatch):
    config = {"auxiliary": {"upheld": {"model": "small"}}}
    monkeypatch.setattr(Hermes, "config", lambda _: config)
    host.llm = SimpleNamespace(complete=lambda messages, model=None: None)
    assert "set plugins.entries.upheld.llm.allow_model_override true" in host.slash("/upheld doctor")
    config["plugins"] = {"entries": {"upheld": {"llm": {"allow_model_override": True}}}}
    assert "allow_model_override" not in host.slash("/upheld doctor")
