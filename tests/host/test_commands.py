import json
import subprocess
import sys
from pathlib import Path

import pytest

from upheld.host.rulings.boards import board_name
from upheld.rulings import RulingError

PLUGIN = Path(__file__).parents[2] / "plugin"
ADD_RECORD = {"v", "op", "id", "board", "author", "surface", "created_at", "prev", "h"} | {
    *("question", "ruling", "keys", "also", "source_task")
}


def test_add_list_retire_and_show_keep_precedent_logs_shapes(host):
    assert host.rule("Tabs or spaces?", "Tabs.", "--keys", "tabs, spaces", "--from-task", "t_1") == "P-1"
    assert host.slash("/ruling add Who's on call? => Kim, it's her week. [keys: call]") == "Added P-2"
    assert host.precedent("retire", "p-1", "--reason", "changed", "--replaced-by", "P-2").out.startswith(
        "P-1 retired."
    )
    assert host.precedent("list", "--all").out == (
        "P-2: Kim, it's her week. (asked: Who's on call?)\nP-1 [retired]: Tabs. (asked: Tabs or spaces?)\n"
    )
    [row] = host.precedent("list", "--json").json()
    assert (set(row), row["keys"], row["surface"]) == ({*ADD_RECORD, "retired"}, ["call"], "slash")
    shown = host.precedent("show", "P-1").json()
    assert (shown["retired"], shown["retirement"]["replaced_by"], shown["source_task"]) == (
        True,
        "P-2",
        "t_1",
    )


@pytest.mark.parametrize(
    "argv",
    [
        ("show", "P-9"),
        ("cited-by", "P-9"),
        ("retire", "P-1", "--reason", " "),
        ("retire", "P-1", "--reason", "r", "--replaced-by", "P-1"),
        ("add", "--question", "q", "--ruling", "r", "--expires", "soon"),
        ("--board", "../elsewhere", "list"),
        ("repair", "--truncate-after", "5"),
    ],
)
def test_a_refusal_exits_2_and_changes_nothing(host, argv):
    host.rule("Tabs or spaces?", "Tabs.")
    before = host.precedent("export").out
    refused = host.precedent(*argv)
    assert (refused.code, refused.out) == (2, "")
    assert refused.err.startswith("precedent: ")
    assert host.precedent("export").out == before


def test_reading_creates_no_file(host):
    for argv in (["list"], ["stats"], ["verify"], ["test", "Why?"], ["inbox"], ["search", "x"], ["export"]):
        assert host.precedent(*argv).code == 0
    assert host.slash("/rulings status") == "rulings=0; no veto yet"
    assert host.cli("upheld", "doctor").out
    assert list(host.root.iterdir()) == []


def test_verify_names_the_damaged_line_and_repair_mends_it(host):
    host.rule("Tabs or spaces?", "Tabs.")
    host.rule("Tea or coffee?", "Tea.")
    log = host.root / "plugin-data/upheld/boards/default/rulings.jsonl"
    log.write_text(log.read_text().replace("Tea.", "Rum."))
    verified = host.precedent("verify")
    assert (verified.code, verified.json()["ok"], verified.json()["issues"][0]["line"]) == (2, False, 2)
    assert "--truncate-after 1" in verified.err
    assert host.slash("/rulings list --json").endswith('{"state":"unavailable"}')
    assert set(host.precedent("repair", "--truncate-after", "1").json()) == {
        *("backup", "retained_lines", "preserved_retirements")
    }
    assert host.rule("Tea or coffee?", "Tea.") == "P-3"


def test_add_warns_of_the_same_question_and_can_replace_it(host):
    host.rule("Tabs or spaces for Python?", "Tabs.")
    again = host.precedent("add", "--question", "Spaces or tabs for Python?", "--ruling", "Spaces.")
    assert again.out == "P-2\n"
    assert "retire P-1 --reason replaced --replaced-by P-2" in again.err
    assert "P-1 retired" in host.slash("/ruling add Tabs or spaces for Python? => Ask the linter. --replace")
    assert [row["id"] for row in host.precedent("list", "--json").json()] == ["P-3"]


def test_test_explains_and_search_finds(host):
    host.rule("Can I restart the café's till on staging?", "Yes.")
    host.rule("Who signs leases?", "Kim.")
    tried = host.precedent("test", "Can I restart the café's till on production?", "--json").json()
    assert (tried["outcome"], tried["candidates"][0]["id"]) == ("suggest", "P-1")
    assert 'adds "production"' in host.slash("/rulings test Can I restart the café's till on production?")
    assert host.precedent("search", "CAFE").out.startswith("P-1: ")
    assert host.slash("/rulings search reboot café").startswith("P-1: ")


def test_stored_text_stays_text(host):
    host.rule("Colour\x1b[2J?\n# Heading", "<script>[x](y)</script>")
    assert "\x1b" not in host.precedent("list").out + host.slash("/rulings")
    page = host.precedent("export", "--format", "markdown").out
    assert "\\<script\\>\\[x\\](y)" in page
    assert "\n# Heading" not in page


def test_the_desktop_protocol_keeps_the_newest_rows_within_its_size(host):
    for number in range(55):
        host.slash(f"/ruling add Question {number}? => {'é' * 500}")
    reply = host.slash("/rulings list --json")
    first, body = reply.split("\n")
    view = json.loads(body)
    assert (first, view["total"], view["truncated"]) == ("precedent-log rulings v1", 55, True)
    assert view["rows"][-1]["id"] == "P-55"
    assert len(reply.encode()) <= 64 * 1024


@pytest.mark.parametrize(
    ("variables", "current", "explicit", "chosen"),
    [
        ({}, None, None, "default"),
        ({}, "shop", None, "shop"),
        ({}, "deleted", None, "default"),
        ({"BOARD": "default"}, "shop", None, "default"),
        ({"BOARD": "default"}, None, "Shop", "shop"),
        ({"BOARD": "default", "DB": "kanban/boards/shop/kanban.db"}, None, None, "shop"),
        ({"BOARD": "mine", "DB": "custom.db"}, None, None, "mine"),
        ({"BOARD": "mine", "DB": "custom.db"}, None, "shop", None),
        ({"DB": "custom.db"}, "shop", None, None),
    ],
)
def test_the_board_is_chosen_as_hermes_chooses_it(root, monkeypatch, variables, current, explicit, chosen):
    (root / "kanban/boards/shop").mkdir(parents=True)
    (root / "kanban/boards/shop/board.json").touch()
    (root / "kanban/current").write_text(f"{current or ''}\n")
    for name, value in variables.items():
        monkeypatch.setenv(f"HERMES_KANBAN_{name}", str(root / value) if name == "DB" else value)
    if chosen:
        assert board_name(root, explicit) == chosen
    else:
        with pytest.raises(RulingError, match="HERMES_KANBAN_BOARD"):
            board_name(root, explicit)


def test_the_plugin_loads_under_any_name_with_the_standard_library_alone():
    script = (
        "import importlib, pkgutil, plugin\n"
        "for module in pkgutil.walk_packages(plugin.__path__, 'plugin.'):"
        " importlib.import_module(module.name)"
    )
    subprocess.run([sys.executable, "-S", "-E", "-B", "-c", script], cwd=PLUGIN.parent, check=True)
