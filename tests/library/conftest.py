import json
import sys
from pathlib import Path

import pytest

RULINGS = [
    {"id": "P-1", "question": "Which format should the nightly export use?", "ruling": "Parquet."},
    {"id": "P-2", "question": "Which port does the staging proxy listen on?", "ruling": "8443."},
]
QUESTIONS = [
    {"id": "q1", "text": RULINGS[0]["question"], "expect": "P-1", "team": "data"},
    {"id": "q2", "text": "What do we write the dump as?", "expect": "P-1", "team": "data"},
    {"id": "q3", "text": "Which font should the export dialog use?", "expect": None, "team": "web"},
    {"id": "q4", "text": "May I order lunch?", "expect": None, "team": "web"},
]
MINE = """
def export(text, rulings):
    return "P-1" if "export" in text else None

def exits(text, rulings):
    raise SystemExit(0)

def shy(text, rulings):
    return {"outcome": "suggest", "candidates": ["P-1"], "sent_back": "lunch" not in text}
"""


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    """In the current folder, beside the matchers of `mine.py`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("mine.py").write_text(MINE)
    Path("ours.jsonl").write_text("".join(json.dumps(row) + "\n" for row in [*RULINGS, *QUESTIONS]))
    yield Path("ours.jsonl")
    sys.modules.pop("mine", None)
