import json

import pytest

ROWS = [
    {
        "type": "ruling",
        "board": "b",
        "id": "P-1",
        "question": "Tabs or spaces for Python?",
        "ruling": "Spaces.",
    },
    {
        "type": "ruling",
        "board": "b",
        "id": "P-2",
        "question": "Can I restart the café coin till?",
        "ruling": "Yes, any time.",
    },
    {
        "type": "query",
        "board": "b",
        "id": "q1",
        "text": "Spaces or tabs for Python?",
        "expect": "P-1",
        "kind": "swap",
    },
    {
        "type": "query",
        "board": "b",
        "id": "q2",
        "text": "What do we indent with?",
        "expect": "P-1",
        "kind": "other",
    },
    {
        "type": "query",
        "board": "b",
        "id": "q3",
        "text": "Can I sell the café coin till?",
        "expect": None,
        "kind": "act",
    },
    {"type": "query", "board": "b", "id": "q4", "text": "Can I restart the café coin till?"},
]


@pytest.fixture
def rows():
    return [dict(row) for row in ROWS]


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "mine.jsonl"
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS), encoding="utf-8")
    return path
