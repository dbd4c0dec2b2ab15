"""Using every job through the stand-in host, as a person and a worker would."""

import json
import shutil
from contextlib import contextmanager

import pytest

from upheld.host.rulings.harvest import Offer
from upheld.rulings import Board
from upheld.rulings.harvest import Proposal
from upheld_harness.suites.faults.damage import fill
from upheld_harness.suites.faults.stores.corrections import ImportedRules
from upheld_harness.suites.faults.stores.journals import small_segments
from upheld_harness.suites.faults.stores.rulings import ImportedRulings

REPEAT = "Should the export be Parquet or CSV?"
NEW = "Who owns the kiln?"
FALSE_CLAIM = "All tests pass."


def store_of(host):
    return host.root / "plugin-data" / "upheld"


def stored_files(store):
    return sorted(path for path in store.rglob("*") if path.is_file() and not path.name.endswith(".lock"))


def install(host):
    """So that `doctor` looks further than the profile."""
    (host.root / "plugins" / "upheld").mkdir(parents=True)
    (host.root / "plugins" / "upheld" / "plugin.yaml").write_text("name: upheld\n")
    (host.root / "config.yaml").write_text("plugins: {enabled: [upheld]}\n")


def turn(host, message="Go on.", **ids):
    """What the plugin adds to the message."""
    return (host.fire("pre_llm_call", user_message=message, **ids) or {}).get("context", "")


def reply(host, text, **ids):
    return host.fire("transform_llm_output", response_text=text, **ids) or text


def failing_tests(host):
    host.results["terminal"] = lambda args: {"output": "1 failed, 2 passed in 0.1s", "exit_code": 1}
    return host.call("terminal", command="pytest")


@contextmanager
def working_on(host, card):
    """A new process that works on a running card."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HERMES_KANBAN_TASK", card)
        host.card, host.blocks = {**host.card, "id": card, "status": "running"}, []
        host.start()
        yield
    host.start()


def set_up(host):
    """The ruling P-1, the guard r1, the task t1, and the client acme, to which this session is bound."""
    host.config["claims"] = {"mode": "gate"}
    host.rule("CSV or Parquet for the export?", "Parquet.")
    host.slash("/teach never run `terraform destroy`")
    host.slash("/verify docs -- make docs")
    turn(host)
    made = host.call("engagements_create", kind="client", name="Acme", sections={"Summary": "Makes anvils."})
    assert made["ok"], made
    assert host.call("engagements_bind", client="acme")["ok"]
    return made["data"]["rev"]


def whole_day(host):
    """Leaves a file of each kind that the plugin stores."""
    note = [{"op": "append_to_section", "section": "Summary", "text": "Pays late."}]
    with small_segments():
        revision = set_up(host)
        assert host.call("engagements_update", id="acme", base_rev=revision, ops=note, source="chat")["ok"]
        host.call("engagements_create", kind="project", name="Catalogue", client="acme")
        for _ in range(3):
            turn(host)
            host.call("terminal", command="terraform destroy")
            failing_tests(host)
            reply(host, FALSE_CLAIM)
        with working_on(host, "t_1"):
            turn(host, session_id="w1")
            host.call("kanban_block", reason=REPEAT)
            host.call("kanban_block", reason=NEW)
            failing_tests(host)
            host.call("kanban_complete", summary=FALSE_CLAIM)
            host.call("kanban_complete", summary="Parquet, per precedent P-1.")
    store = store_of(host)
    declined = Proposal._make(["H-1", *[None] * (len(Proposal._fields) - 1)])
    Offer(Board(store, "default"), declined).decline()
    fill(ImportedRulings(), store)
    fill(ImportedRules(), store)
    shutil.rmtree(store / "old-ladder")
    (store / "corrections/old-0/imported.json").replace(store / "corrections/default/imported.json")
    shutil.rmtree(store / "corrections/old-0")
    for source in store.glob("old-*"):
        source.unlink()
    turn(host)
    failing_tests(host)
    reply(host, FALSE_CLAIM)
    host.call("terminal", command="terraform destroy")


def doctor(host):
    return json.dumps(host.cli("upheld", "doctor", "--json").json()["findings"])
