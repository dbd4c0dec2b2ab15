"""A new suite is one folder."""

import json
import sys
from pathlib import Path

import pytest

from upheld_harness import cli, evaluate, scores, suites

SUITE = """
from ..labelled import Case, Suite, Verdict, flag_measures

class Remark(Case):
    said: str

def loud(case):
    return Verdict("rude" if case.said.isupper() else "fine", "by its capitals")

SUITE = Suite("manners", Remark, {"upheld": loud}, flag_measures("fine", "False alarms"))
"""
ENTRY = "from ..labelled import entry_for\nfrom . import SUITE\n\nENTRY = entry_for(SUITE)\n"


@pytest.fixture
def manners(upheld, tmp_path, monkeypatch):
    Path("more/manners").mkdir(parents=True)
    Path("more/manners/__init__.py").write_text(SUITE)
    Path("more/manners/entry.py").write_text(ENTRY)
    cases = [("NO", "rude"), ("OK", "fine"), ("ok", "fine")]
    lines = [json.dumps({"id": said, "said": said, "expect": label}) for said, label in cases]
    Path("remarks.jsonl").write_text("\n".join(lines))
    monkeypatch.setattr(suites, "__path__", [*suites.__path__, str(tmp_path / "more")])
    monkeypatch.setattr(cli, "app", cli.new_app())
    yield
    for name in [name for name in sys.modules if name.startswith("upheld_harness.suites.manners")]:
        del sys.modules[name]


def test_it_gets_a_command_tables_gates_comparisons_and_the_check(upheld, manners):
    ran = upheld("manners", "remarks.jsonl", "--out=evidence/manners", "--min-precision=0.6")
    assert (ran.code, "66.7% (2/3;" in ran.out) == (1, True)
    Path("README.md").write_text("<!-- table: evidence/manners -->")
    assert upheld("report").code == upheld("report", "--check").code == 0
    mine = evaluate("remarks.jsonl", lambda case: "rude" if case["said"] == "NO" else "fine", suite="manners")
    assert scores(mine).set_index("measure").loc["accuracy", "value"] == 1
    assert "B fixed 1 and broke 0" in upheld("compare", "evidence/manners", mine.folder).out


def test_version(upheld):
    assert upheld("--version")[:2] == (0, "upheld 0.1.0\n")
