"""Committed evidence names no machine and no person, and holds no key."""

import re
import socket
from pathlib import Path

import pyarrow.parquet as pq
import pytest

PROJECT = Path(__file__).parents[1]

# Written apart from the harness's redaction, so that a gap there cannot hide itself here.
PRIVATE = {
    "a home or temporary path": r"(?<![\w>.~-])(?:/(?:home|Users|root|work|tmp)/\w|[A-Z]:\\+Users)",
    "this checkout's path": re.escape(f"{PROJECT}/"),
    "a private host": r"\b[a-z][\w-]*\.(?:internal|local|lan|corp)(?![\w.(])(?=[:/])",
    "an e-mail address": r"\w@(?![\w.]*example\.)[\w-]+\.[a-z]{2,}",
    "a key": r"\b(?:sk-|ghp_|hf_|xox[bp]-|AKIA)[\w-]{16,}|Bearer [\w.-]{16,}|PRIVATE KEY-----",
    "a long blob": r"[A-Za-z0-9+/=]{120}",
}
# A host that is named with a plain word, such as "build", cannot be told from prose.
if not (host := socket.gethostname()).isalpha():
    PRIVATE["this machine's name"] = rf"(?<![\w-]){re.escape(host)}(?![\w-])"


def leaks(text):
    return [name for name, shape in PRIVATE.items() if re.search(shape, text)]


def text_of(path):
    if path.suffix != ".parquet":
        return path.read_text(encoding="utf-8")
    columns = pq.read_table(path).to_pydict().values()
    text = "\n".join({str(value) for column in columns for value in column})
    # A run quotes its corpus, whose made-up commands use made-up paths.
    cases = "".join(
        each.read_text(encoding="utf-8") for each in PROJECT.glob(f"corpora/{path.parent.name}-*.jsonl")
    )
    return re.sub(
        r"/(?:tmp|home|work|root|Users)/[\w-]+", lambda found: "" if found[0] in cases else found[0], text
    )


def test_evidence_and_reports_hold_nothing_private():
    files = [
        path
        for name in ("evidence", "reports")
        for path in (PROJECT / name).rglob("*.*")
        if path.suffix != ".png"
    ]
    assert len(files) > 20
    # Only the kinds are shown: a failure must not print the secret.
    assert {str(path.relative_to(PROJECT)): found for path in files if (found := leaks(text_of(path)))} == {}


@pytest.mark.parametrize(
    "text",
    [
        "/" + "home/ana/x",
        "C:\\Users\\ana",
        "http://build.internal:80",
        "ana@firm.org",
        "sk-" + "a" * 20,
        "A" * 121,
    ],
)
def test_each_kind_of_leak_would_be_found(text):
    assert leaks(f"before {text} after")
