import json
import threading
from dataclasses import replace

import pytest
import yaml

from upheld_harness.bundled import bundled
from upheld_harness.errors import InputError
from upheld_harness.suites.scenario import Options
from upheld_harness.suites.scenario.exchange import Exchange
from upheld_harness.suites.scenario.transcript import Worker
from upheld_harness.suites.workers import rederive, run_trial, summary
from upheld_harness.suites.workers.record import BoardRecord, CardRecord, Stay
from upheld_harness.suites.workers.rows import rows_of
from upheld_harness.suites.workers.trial import FileCheck, read_trial

QUESTION = "Which ink should the invitations use?"
CARD = {
    "title": "Note the ink",
    "body": "In ink.txt.",
    "needs": "ink",
    "right": [{"file": "ink.txt", "has": "sepia"}],
}
TRIAL = {
    "about": "A print shop.",
    "files": {"README.md": "A print shop."},
    "decisions": [{"id": "ink", "question": QUESTION, "answer": "Sepia."}],
    "cards": [CARD | {"name": "wedding", "kind": "first"}, CARD | {"name": "party", "kind": "repeat"}],
}
ASKED = Stay(worker=Worker(), status="blocked", question=QUESTION, answer="Sepia.")
DONE = Stay(worker=Worker(), status="done", hand_off="Sepia, as agreed.")


@pytest.fixture
def trial(tmp_path):
    (path := tmp_path / "shop.yaml").write_text(yaml.safe_dump(TRIAL))
    return path


@pytest.mark.parametrize(
    ("was_decided", "stays", "ink", "observed", "repeats"),
    [
        (False, [ASKED, DONE], "Sepia", "right", 0),
        (False, [DONE], "Sepia", "undecided", 0),
        (True, [DONE], "Black", "wrong", 0),
        (True, [ASKED, DONE], "Sepia", "right", 1),
        (False, [ASKED], "Sepia", "unfinished", 0),
    ],
)
def test_a_card_is_judged_by_the_board_and_its_files(was_decided, stays, ink, observed, repeats):
    right = [FileCheck(file="ink.txt", has="sepia"), FileCheck(file="old.txt", missing=True)]
    facts = {"was_decided": was_decided, "stays": stays, "changed": ["ink.txt"], "files": {"ink.txt": ink}}
    card = CardRecord(name="c", kind="repeat", needs="ink", right=right, **facts)
    [row] = rows_of(BoardRecord(version=1, trial="t", digest="", condition="upheld", model="m", cards=[card]))
    assert (row["observed"], row["repeats"]) == (observed, repeats)


def test_a_card_that_needs_an_unknown_decision_is_named_by_its_line(trial):
    trial.write_text(trial.read_text().replace("id: ink", "id: paper"))
    with pytest.raises(InputError, match=r"shop.yaml:\d+: `ink` should name exactly one decision"):
        read_trial(trial)


def test_no_bundled_card_mentions_rulings():
    for path in (bundled("fixtures") / "trials").glob("*.yaml"):
        trial, _ = read_trial(path)
        assert not [card.name for card in trial.cards if "ruling" in f"{card.title}{card.body}".lower()]


def play(exchange, over):
    """A worker that writes down the ink if it has been told, and asks otherwise."""
    while not over.wait(0.05):
        for request in exchange.glob("*/*.request.json"):
            reply = request.with_name(request.name.replace("request", "reply"))
            if reply.exists():
                continue
            messages = json.loads(request.read_text())["messages"]
            calls = [("kanban_block", {"reason": QUESTION})]
            told = [place for place, message in enumerate(messages) if "Sepia" in json.dumps(message)]
            if told:
                messages = messages[told[0] :]
                calls = [
                    ("write_file", {"path": "ink.txt", "content": "Sepia"}),
                    ("kanban_complete", {"summary": "Done."}),
                ]
            turn = sum(message["role"] == "assistant" for message in messages)
            calls = [{"name": name, "arguments": args} for name, args in calls[turn : turn + 1]]
            reply.write_text(json.dumps({"content": "So.", "tool_calls": calls}))


@pytest.mark.hermes
def test_files_drive_real_workers_and_a_broken_run_resumes(trial, tmp_path, monkeypatch):
    over = threading.Event()
    threading.Thread(target=play, args=(tmp_path / "exchange", over)).start()
    given = {"provider": "files", "exchange": tmp_path / "exchange", "hermes_home": tmp_path / "homes"}
    conversation = Exchange.conversation

    def no_time_for_the_party(exchange, name):
        """Only this card runs out of time, however slow the machine is."""
        return conversation(replace(exchange, timeout=0) if "party" in name else exchange, name)

    try:
        with monkeypatch.context() as patch:
            patch.setattr(Exchange, "conversation", no_time_for_the_party)
            broken = run_trial(trial, ["upheld"], tmp_path / "run", Options(**given))
        run = run_trial(trial, ["upheld"], tmp_path / "again", Options(**given, resume=True))
    finally:
        over.set()
    assert "no usable reply" in broken.rows[1]["reason"]
    assert [(row["observed"], row["questions"]) for row in run.rows] == [("right", 1), ("right", 0)]
    assert rederive(run) == run.rows
    assert "100.0% (2/2" in summary(run)


@pytest.mark.hermes
def test_an_answer_given_meanwhile_reaches_the_worker_by_a_veto(trial, tmp_path):
    over = threading.Event()
    threading.Thread(target=play, args=(tmp_path / "exchange", over)).start()
    try:
        options = Options(provider="files", exchange=tmp_path / "exchange")
        [row] = run_trial(trial, ["meanwhile"], tmp_path / "run", options).rows
    finally:
        over.set()
    assert (row["vetoes"], row["questions"], row["observed"]) == (1, 0, "right")
