"""What newer hosts do differently: managed workers, hidden tools, isolation and senders."""

import json
import re
import sys
from types import SimpleNamespace

import pytest

from upheld.host import hooks, managed
from upheld.host.hermes import Hermes
from upheld.host.job import Job
from upheld.rulings.messages import with_note, without_note

REPEAT = "CSV or Parquet for the export?"


class ManagedWorker:
    """Follows agent/managed_worker.py and gateway/session_kanban.py in Hermes's repository.

    The card's variables are set after start-up, a failed turn is tried again in place, a goal card has
    several turns, and the interpreter exits without `on_session_finalize`.
    """

    def __init__(self, host, platform, monkeypatch):
        self.host, self.platform, self.at_exit = host, platform, []
        monkeypatch.setenv("HERMES_SESSION_SOURCE", "kanban")
        monkeypatch.setenv("HERMES_GATEWAY_SESSION", "1")
        exits = SimpleNamespace(register=self.at_exit.append, unregister=self.at_exit.remove)
        monkeypatch.setattr(managed, "atexit", exits)

    def begin_turn(self):
        message = "# Kanban task t_1: Write the export\n\nwork kanban task t_1"
        self.host.fire("pre_llm_call", platform=self.platform, user_message=message)

    def end_turn(self, **how):
        outcome = {"platform": self.platform, "completed": not how, "failed": False, "interrupted": False}
        self.host.fire("on_session_end", **outcome | how)

    def exit(self):
        for function in list(self.at_exit):
            function()


@pytest.fixture(params=["kanban", "cli"])
def vetoed(request, worker, monkeypatch):
    run = ManagedWorker(worker, request.param, monkeypatch)
    run.begin_turn()
    assert "error" in worker.call("kanban_block", reason=REPEAT)
    return run


def test_a_managed_workers_question_is_restored_once_when_its_turn_ends(vetoed):
    vetoed.end_turn(platform="subagent")
    assert not vetoed.host.blocks
    vetoed.end_turn()
    assert vetoed.host.card["status"] == "blocked"
    vetoed.exit()
    assert [REPEAT in block["reason"] for block in vetoed.host.blocks] == [True]


@pytest.mark.parametrize("cause", ["failed", "goal", "no hook"])
def test_where_another_turn_may_follow_it_is_restored_at_exit(vetoed, cause, monkeypatch):
    if cause == "goal":
        monkeypatch.setenv("HERMES_KANBAN_GOAL_MODE", "1")
    if cause != "no hook":
        vetoed.end_turn(failed=cause == "failed")
        vetoed.begin_turn()
    assert not vetoed.host.blocks
    vetoed.exit()
    assert len(vetoed.host.blocks) == 1


def test_a_card_that_is_being_taken_back_is_left_alone(vetoed):
    vetoed.end_turn(interrupted=True)
    vetoed.exit()
    assert not vetoed.host.blocks


def test_an_ordinary_worker_is_not_ended_by_a_turn(worker):
    worker.fire("pre_llm_call")
    worker.call("kanban_block", reason=REPEAT)
    worker.fire("on_session_end", completed=True)
    assert not worker.blocks


def test_a_prompt_that_names_one_of_our_tools_says_how_to_reach_it(host):
    assert all(re.match(hooks.OWN_TOOL, name) for name in host.tools)
    job = Job(Hermes(host))
    job.context = lambda turn: turn.message
    told = hooks.Hooks([job]).pre_llm_call
    assert "through tool_call" in told(user_message="Call engagements_bind.")["context"]
    assert told(user_message="Call kanban_block.") == {"context": "Call kanban_block."}
    assert all("`tool_call`" in path.read_text() for path in host.skills.values())


def test_under_isolation_the_card_and_doctor_say_why_rulings_do_nothing(host, monkeypatch):
    monkeypatch.setenv("HERMES_PLUGIN_HOST_PROCESS", "1")
    (host.root / "plugins" / "upheld").mkdir(parents=True)
    (host.root / "plugins" / "upheld" / "plugin.yaml").touch()
    (host.root / "config.yaml").write_text(
        json.dumps({"plugins": {"enabled": ["upheld"], "isolation": "host"}})
    )
    host.start()
    host.call("kanban_block", reason=REPEAT)
    assert "set plugins.isolation in_process" in host.blocks[0]["reason"]
    assert "hermes -p default config set plugins.isolation in_process" in host.slash("/upheld doctor")


def test_a_slash_commands_author_is_its_sender(host, monkeypatch):
    session = {"HERMES_SESSION_PLATFORM": "telegram", "HERMES_SESSION_USER_NAME": "Dana"}
    monkeypatch.setitem(sys.modules, "gateway.session_context", SimpleNamespace(get_session_env=session.get))
    host.slash("/ruling add Tabs or spaces in the exporter? => Spaces.")
    assert "telegram:Dana" in host.precedent("show", "P-1", "--json").out


@pytest.mark.parametrize(
    ("tool", "text"),
    [
        ("kanban_request_review", "summary"),
        ("kanban_request_changes", "reason"),
        ("kanban_schedule", "reason"),
    ],
)
def test_any_hand_off_settles_a_veto(worker, tool, text):
    worker.call("kanban_block", reason=REPEAT)
    worker.call(tool, **{text: "Parquet, per precedent P-1."})
    worker.fire("on_session_finalize")
    assert not worker.blocks
    assert "t_1" in worker.precedent("cited-by", "P-1").out
    worker.start()
    assert "An earlier worker" not in worker.fire("pre_llm_call")["context"]


def test_a_review_request_names_an_unverified_task(host, monkeypatch):
    host.slash("/verify export -- test -s export.csv")
    monkeypatch.setenv("HERMES_KANBAN_TASK", "t_1")
    host.results["kanban_request_review"] = lambda args: {"ok": True, **args}
    assert "NOT VERIFIED" in host.call("kanban_request_review", summary="Ready.")["summary"]


@pytest.mark.parametrize("host_takes_them", [True, False])
def test_a_restored_block_keeps_arguments_that_the_plugin_does_not_know(worker, host_takes_them):
    worker.call("kanban_block", reason=REPEAT, options=["CSV", "Parquet"])
    tried = []
    worker.results["kanban_block"] = lambda args: (
        tried.append(args) or {"ok": host_takes_them or len(args) == 2}
    )
    worker.fire("on_session_finalize")
    assert [args.get("options") for args in tried] == [["CSV", "Parquet"], None][
        : 1 if host_takes_them else 2
    ]


def test_a_long_questions_ruling_is_within_a_chats_notice():
    question = f"{'The orders are loaded. ' * 8}{REPEAT}"
    noted = with_note(question, "Related rulings:\n- P-12: Parquet.")
    assert "P-12" in noted[:160]
    assert without_note(noted) == question
    assert with_note(REPEAT, "P-12 is related.").startswith(REPEAT)
