import json
import socket
import tempfile
from pathlib import Path

import pytest

from upheld_harness.redact import Redactor
from upheld_harness.suites.scenario.transcript import Transcript, read_transcript, write_transcript


@pytest.fixture(autouse=True)
def machine(monkeypatch, tmp_path_factory):
    tmp_path_factory.getbasetemp()  # Chosen now, before the temporary folder is faked.
    monkeypatch.setattr(socket, "gethostname", lambda: "done.example.net")
    monkeypatch.setattr(Path, "home", lambda: Path("/srv/people/ana"))
    monkeypatch.setattr(tempfile, "gettempdir", lambda: "/scratch")
    monkeypatch.setenv("LOGNAME", "rose")


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("cat /srv/people/ana/notes >/scratch/x", "cat <home>/notes ><tmp>/x"),
        ("/home/bo/a /Users/cy/b C:\\Users\\di\\c", "<home>/a <home>/b <home>\\c"),
        (json.dumps("ls\n/home/bo\n/scratch/a"), json.dumps("ls\n<home>\n<tmp>/a")),
        ("lock done.example.net:12, done:12", "lock <host>:12, <host>:12"),
        ('{"author": "rose", "ruling": "A rose."}', '{"author": "<user>", "ruling": "A rose."}'),
        ("ana.b+c@mail.example.org wrote", "<email> wrote"),
        ("sk-" + "a1" * 12 + " ghp_" + "b" * 30, "<key> <key>"),
        ("Authorization: Bearer " + "c" * 20, "Authorization: Bearer <key>"),
        ("https://ana:pw@example.org/", "https://<key>@example.org/"),
        ("/scratch/box/scratch hunter2", "<sandbox>/scratch <key>"),
    ],
)
def test_private_text_is_replaced(text, redacted):
    assert Redactor({"/scratch/box": "<sandbox>", "hunter2": "<key>"}).text(text) == redacted


@pytest.mark.parametrize(
    "text", ["task-list-for-the-whole-week", "abandoned /scratchpad", "site/home/a @default"]
)
def test_ordinary_text_stays(text):
    assert Redactor().text(text) == text


def test_a_transcript_is_redacted_throughout_but_keeps_its_meaning(tmp_path):
    private = "/home/bo/x"
    step = {
        "error": private,
        "expect": [{"status": "done", "files": {"name": private}}],
        "commands": [{"args": [private], "exit_code": 0, "stdout": private}],
        "worker": {
            "messages": [{"role": "user", "text": private, "calls": [{"tool": "t", "args": private}]}]
        },
        "cards": {"files": {"status": "done", "comments": [private], "files": {"status": private}}},
    }
    fields = {"version": 1, "scenario": "s", "mode": "enforce", "repeat": 1, "steps": [step]}
    path = tmp_path / "transcript.json"
    write_transcript(path, Transcript.model_validate(fields), Redactor())
    assert path.read_text().count("<home>/x") == json.dumps(step).count(private)
    (read,) = read_transcript(path).steps
    assert read.expect[0].status == read.cards["files"].status == "done"
