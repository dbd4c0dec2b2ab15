"""One client's answer never reaches another client's card."""

import pytest

from host.cards import Cards

QUESTION = "Should invoices show prices with tax or without tax?"


@pytest.fixture
def library(root):
    folder = root / "library"
    folder.mkdir()
    for id in ("acme", "birch", "cedar"):
        (folder / f"{id}.md").write_text(f"---\nengagements: client\nid: {id}\nname: {id.title()}\n---\n")
    return {"library_root": str(folder)}


@pytest.fixture
def card_of(worker, library, monkeypatch):
    worker.config["clients"] = library
    worker.rule(QUESTION, "Gross.", "--client", "Acme")
    worker.rule(QUESTION, "Net.", "--client", "birch")

    def start(tenant):
        monkeypatch.setenv("HERMES_TENANT", tenant)
        worker.start()
        return worker.fire("pre_llm_call")["context"], worker.call("kanban_block", reason=QUESTION)

    return start


@pytest.mark.parametrize(
    ("client", "own", "other"), [("acme", "Gross.", "Net."), ("birch", "Net.", "Gross.")]
)
def test_each_worker_gets_its_own_clients_answer(card_of, client, own, other):
    prompt, result = card_of(client)
    assert (own in prompt, other in prompt, "Parquet." in prompt) == (True, False, True)
    assert own in result["error"]


def test_a_third_client_gets_neither(card_of, worker):
    prompt, result = card_of("cedar")
    assert result["ok"]
    assert not any(answer in prompt + worker.blocks[0]["reason"] for answer in ("Gross.", "Net."))


def test_with_no_client_both_are_only_suggested_to_the_person(card_of, worker):
    prompt, result = card_of("")
    assert (result["ok"], "Gross." in prompt) == (True, False)
    assert "P-2 [client acme]: Gross." in worker.blocks[0]["reason"]


def test_a_clients_ruling_outranks_a_general_one_on_the_same_question(card_of, worker):
    worker.rule(QUESTION, "Both.")
    assert "Gross." in card_of("acme")[1]["error"]
    assert "Both." in card_of("cedar")[1]["error"]


def test_an_unknown_client_is_refused(chat, library):
    chat.config["clients"] = library
    assert chat.precedent("add", "--question", QUESTION, "--ruling", "Net.", "--client", "oak").code == 2
    assert chat.slash(f"/ruling add {QUESTION} => Net. --client oak").startswith("Error:")
    assert chat.precedent("list", "--json").json() == []


@pytest.mark.hermes
def test_an_answer_belongs_to_its_cards_client(operator, library):
    operator.config["clients"] = library
    cards = Cards(operator.kanban)
    first, second, other = (
        cards.do("create_task", title="Bill", tenant=id) for id in ("acme", "acme", "birch")
    )
    for id in (first, second, other):
        cards.do("block_task", id, reason=QUESTION, kind="needs_input")
    assert sorted(group["client"] for group in operator.precedent("inbox", "--json").json()) == [
        "acme",
        "birch",
    ]
    answered = operator.precedent("answer", first, "Gross.", "--all", "--json").json()
    assert (answered["client"], list(answered["released"])) == ("acme", [first, second])
    assert "not of acme" in operator.precedent("answer", other, "--use", "P-1").err
    assert operator.precedent("answer", other, "Net.", "--general", "--json").json()["client"] is None
