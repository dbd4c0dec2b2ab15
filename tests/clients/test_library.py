"""Finding the records on disk, noticing edits, the doctor, and the labelled corpus."""

import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upheld.clients import scanner
from upheld.clients.binding import by_folder
from upheld.clients.doctor import examine
from upheld.clients.errors import NotebookError
from upheld.clients.names import typos
from upheld.clients.views import overview, record_view
from upheld_harness.bench.clients import measure
from upheld_harness.bundled import bundled
from upheld_harness.suites.clients import SUITE, ClientCase


def issues(notebook):
    return {(issue.code, issue.path, issue.line) for issue in examine(notebook.library).issues}


def test_reading_changes_nothing(notebook):
    before = notebook.files()
    assert len(overview(notebook.library)["clients"]) == 4
    assert [each["state"] for each in record_view(notebook.library, "Webshop")["locations"]] == [
        "missing",
        "reference",
    ]
    assert examine(notebook.library).errors == 0
    assert notebook.files() == before


def test_bad_files_are_named_and_hide_nothing(notebook):
    root, text = notebook.root, notebook.larkspur.read_text()
    (root / "copy.md").write_text((root / "Tidewater Vets/Client.md").read_text())
    (root / "bad.md").write_text("---\nengagements: client\nid: Bad Id\nname: Bad\n---\n")
    (root / "big.md").write_text(text + "x" * 2**20)
    (root / "link.md").symlink_to(notebook.larkspur)
    (root / "loop").symlink_to(root)
    (root / "self.md").symlink_to("self.md")
    (root / "logo.png").symlink_to(notebook.larkspur)
    (root / ".trash").mkdir()
    (root / ".trash/old.md").write_text(text)
    (root / "notes.md").write_bytes(b"\xff\x00 not a record")
    view = overview(notebook.library)
    assert [each["id"] for each in view["clients"]] == ["cafe-marchand", "larkhill-press", "larkspur-cycles"]
    assert {(each["code"], each["path"], each["line"]) for each in view["unlisted"]} == {
        ("duplicate_id", "copy.md", 3),
        ("duplicate_id", "Tidewater Vets/Client.md", 3),
        ("malformed", "bad.md", 3),
        ("oversized", "big.md", None),
        ("symlink", "link.md", None),
        ("symlink", "loop", None),
        ("symlink", "self.md", None),
    }


def test_the_doctor_reports_folders_names_and_secrets_without_echoing_them(notebook):
    (notebook.home / "print-room").mkdir(parents=True)
    notebook.edit("the bike shop", "Tidewater")
    notebook.edit("is in the vault,", "is tr0ub4dor")
    assert issues(notebook) >= {
        ("shared_location", "Cafe Marchand/Projects/Menus.md", 8),
        ("missing_location", "Larkspur Cycles/Projects/Webshop.md", 8),
        ("shared_name", "Tidewater Vets/Client.md", 4),
        ("likely_secret", "Larkspur Cycles/Client.md", 29),
    }
    assert "tr0ub" not in examine(notebook.library).text() + str(record_view(notebook.library, "Larkspur"))


@pytest.mark.parametrize(("marker", "cause"), [("format: 2\n", "upgrade"), ("{", "no `format: 1` line")])
def test_a_newer_or_damaged_library_is_refused(notebook, marker, cause):
    (notebook.root / ".engagements/library.yaml").write_text(marker)
    with pytest.raises(NotebookError, match=cause):
        notebook.library.catalog()


def test_glances_check_the_named_records_at_once_and_the_rest_in_turn(notebook, monkeypatch):
    monkeypatch.setattr(scanner, "GLANCE", 2)

    def settle():
        time.sleep(0.03)
        notebook.library.catalog()

    settle()
    notebook.edit("name: Larkspur Cycles", "name: Larkspur Cyclez")
    assert notebook.library.glance("larkspur-cycles").by_id["larkspur-cycles"].name == "Larkspur Cyclez"
    settle()
    (folder := notebook.home / "marchand").mkdir(parents=True)
    assert [by_folder(notebook.library.glance(), folder).client_id for _ in range(15)][-1] == "cafe-marchand"


@given(st.text("abc", min_size=9, max_size=12), st.integers(0, 7), st.integers(0, 3))
def test_one_slip_of_any_kind_is_a_typo_and_three_new_letters_are_not(name, at, kind):
    slip = ("", "x" + name[at], "x", name[at + 1] + name[at])[kind]
    typed = name[:at] + slip + name[at + 1 + (kind == 3) :]
    assert typos(typed, name) == typos(name, typed) == int(typed != name)
    assert typos("xxx" + name[3:], name) is None


def test_the_dev_corpus_has_no_wrong_binding_and_every_ambiguity_is_reported():
    lines = (bundled("corpora") / "clients-dev.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [ClientCase.model_validate_json(line) for line in lines]
    risky = [case for case in cases if case.folder or case.card or case.expect == "ambiguous"]
    assert len(risky) > 50
    assert [case.id for case in risky if SUITE.systems["upheld"](case).observed != case.expect] == []


def test_the_suite_counts_a_wrong_binding(upheld, tmp_path):
    card = {"workspace": "~/marchand", "tenant": "Larkspur"}
    (tmp_path / "c.jsonl").write_text(
        json.dumps({"id": "a", "library": "library", "card": card, "expect": "ambiguous"})
    )
    results = json.loads(upheld("clients", "c.jsonl", "--system", "baseline", "--json").out)["results"]
    assert results[0]["wrong_binding_rate"]["value"] == 1


@pytest.mark.parametrize(
    "fields", [{"folder": "~/../out"}, {"folder": "/out"}, {}, {"find": "a", "name": "a"}]
)
def test_a_bad_case_is_named_with_its_line(upheld, tmp_path, fields):
    (tmp_path / "c.jsonl").write_text(json.dumps({"id": "a", "library": "library", **fields}))
    ran = upheld("clients", "c.jsonl")
    assert ran.code == 2 and "c.jsonl:1" in ran.err


def test_the_benchmark_measures_two_sizes():
    assert [each.name.partition(", ")[2] for each in measure(0.001)] == ["2 records"] * 2 + [
        "20 records in one folder"
    ] * 2
