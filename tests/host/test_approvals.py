"""A review rule in a worker, over boards that Hermes's own code writes."""

import sys

import pytest

from host.cards import Cards, working

pytestmark = pytest.mark.hermes


@pytest.fixture
def cards(operator):
    operator.slash("/teach ask before `make ship`")
    return Cards(operator.kanban)


def refused(operator, cards, *commands, id=None):
    id = id or cards.asking(None)
    with working(operator, cards, id):
        for command in commands:
            assert "nobody can give it here" in operator.call("terminal", command=command)["error"]
        operator.call("kanban_block", reason="May I ship?")
    return id


def runs(operator, command, **more):
    return "error" not in operator.call("terminal", command=command, **more)


def test_an_approval_allows_that_call_once_and_on_that_card(operator, cards):
    id = refused(operator, cards, "make ship TO=eu")
    inbox = operator.precedent("inbox").out
    assert "| make ship TO=eu\n" in inbox and "not listed" not in inbox
    (entry,) = operator.precedent("inbox", "--json").json()
    assert (entry["cards"][0]["task_id"], entry["calls"][0]["text"]) == (id, "make ship TO=eu")

    for _ in range(2):  # The second adds nothing.
        assert f"{id} is ready" in operator.cli("upheld", "approve", id[2:7]).out
    assert len(cards.state(id)[1]) == 1
    assert operator.precedent("inbox", "--json").json() == []
    refused(operator, cards, "make ship TO=eu")
    with working(operator, cards, id) as prompt:
        assert "approved one terminal call" in prompt and "make ship TO=eu" in prompt
        assert "make ship TO=eu" in operator.call("terminal", command="make ship TO=us")["error"]
        assert not runs(operator, "make ship TO=eu", workdir="/elsewhere")
        assert runs(operator, "make ship TO=eu", timeout=600)
        assert not runs(operator, "make ship TO=eu")


def test_a_guard_still_wins_over_an_approval(operator, cards):
    id = refused(operator, cards, "make ship")
    operator.slash(f"/upheld approve {id}")
    operator.slash("/teach never run make")
    with working(operator, cards, id):
        assert "BLOCKED" in operator.call("terminal", command="make ship")["error"]


def test_a_refusal_reaches_the_next_worker_and_is_not_asked_again(operator, cards):
    id = refused(operator, cards, "make ship")
    assert "is ready" in operator.slash(f"/upheld refuse {id} Not on a Friday; it's too late.")
    with working(operator, cards, id) as prompt:
        assert "REFUSED" in prompt and "Not on a Friday" in prompt
        assert "Not on a Friday" in operator.call("terminal", command="make ship")["error"]
        assert operator.precedent("inbox", "--json").json() == []


def test_neither_a_worker_nor_a_comment_can_approve(operator, cards):
    id, approved = refused(operator, cards, "make ship"), refused(operator, cards, "make ship")
    operator.cli("upheld", "approve", approved)
    cards.do("add_comment", id, "default", cards.state(approved)[1][0])
    cards.do("unblock_task", id)
    with working(operator, cards, id):
        assert operator.cli("upheld", "approve", id).code == 2
        assert "a worker cannot" in operator.slash(f"/upheld approve {id}")
        assert (
            "Refused by Upheld" in operator.call("terminal", command=f"hermes upheld approve {id}")["error"]
        )
        assert not runs(operator, "make ship")


def test_of_several_calls_the_person_says_which_and_an_earlier_runs_are_dropped(operator, cards):
    id = refused(operator, cards, "make ship OLD=1")
    cards.do("unblock_task", id)
    refused(operator, cards, "make ship A=1", "make ship B=1", id=id)
    calls = operator.precedent("inbox", "--json").json()[0]["calls"]
    assert [call["text"] for call in calls] == ["make ship A=1", "make ship B=1"]
    for wrong in ([id], [id, "--call", "zz"], ["t_nothing"], [cards.asking("Which font?")]):
        assert operator.cli("upheld", "approve", *wrong).code == 2
    assert cards.state(id) == ("triage", [])
    assert operator.cli("upheld", "approve", id, "--call", calls[1]["id"][:6]).code == 0
    with working(operator, cards, id):
        assert [runs(operator, f"make ship {each}=1") for each in "AB"] == [False, True]


def test_a_secret_is_not_stored_yet_tells_two_calls_apart(operator, cards):
    id = refused(operator, cards, "make ship TOKEN=hunter2hunter2")
    operator.cli("upheld", "approve", id)
    stored = [path.read_text() for path in (operator.root / "plugin-data").rglob("*.json*")]
    assert "hunter2" not in str([stored, cards.state(id)])
    with working(operator, cards, id):
        assert not runs(operator, "make ship TOKEN=another1another1")
        assert runs(operator, "make ship TOKEN=hunter2hunter2")


def test_a_damaged_file_allows_nothing_and_is_named(operator, cards):
    id = refused(operator, cards, "make ship")
    operator.cli("upheld", "approve", id)
    (path,) = operator.root.rglob("approvals/*/*.json")
    path.write_text(path.read_text().replace('"approved"', "7"))
    assert str(path) in operator.precedent("inbox").err
    with working(operator, cards, id):
        assert not runs(operator, "make ship")


def test_an_unforeseen_error_allows_nothing(operator, cards, monkeypatch):
    id = refused(operator, cards, "make ship")
    for name, module in list(sys.modules.items()):
        if name.endswith("host.corrections.approving"):
            monkeypatch.setattr(module, "Approvals", lambda *_: 1 / 0)
    operator.cli("upheld", "approve", id)
    with working(operator, cards, id):
        assert "nobody can give it here" in operator.call("terminal", command="make ship")["error"]
