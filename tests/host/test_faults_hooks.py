"""A fault in any hook of any job blocks no unrelated tool and strands no card.

The stand-in lets an error out of a callback, so a test fails wherever Hermes 0.19 would skip all of the
plugin's jobs, or a newer host would block the tool.
"""

import os
from types import SimpleNamespace

import pytest

from faults import day
from upheld import protection
from upheld.host.hermes import Hermes
from upheld.host.hooks import HOOKS, MIDDLEWARE
from upheld.host.job import Job
from upheld.jobs import JOBS
from upheld.rulings import Board

METHODS = [name for name in vars(Job) if not name.startswith("_") and name != "findings"]


def raises(*args, **named):
    raise RuntimeError("injected")


def returns_nonsense(*args, **named):
    return object()


@pytest.fixture
def ready(chat, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    day.set_up(chat)
    chat.results["web_search"] = lambda args: {"found": args["query"]}
    return chat


def job_classes(host):
    return [type(job) for job in host.callbacks["pre_tool_call"].__self__._jobs]


def ordinary_turn(host):
    """Fires every hook but the last. Only the search is unrelated to all that is stored."""
    day.turn(host)
    assert host.call("web_search", query="kilns") == {"found": "kilns"}
    day.failing_tests(host)
    response = SimpleNamespace(choices=[])
    assert host.fire("llm_execution", request={}, next_call=lambda request: response) is response
    host.fire("pre_verify", final_response="Looking.")
    assert day.reply(host, "Looking.").startswith("Looking.")


def leaves(host, tool, **args):
    """A worker makes its call and then exits, whatever the answer. Returns its card's status."""
    ordinary_turn(host)
    host.call(tool, **args)
    host.fire("on_session_end")
    host.fire("on_session_finalize")
    return host.card["status"]


def test_the_turn_fires_every_hook(ready):
    fired, fire = set(), ready.fire
    ready.fire = lambda hook, **given: (fired.add(hook), fire(hook, **given))[1]
    leaves(ready, "web_search", query="kilns")
    assert fired == {*HOOKS, *MIDDLEWARE}


@pytest.mark.parametrize(
    ("chat", "fault"), [("0.19", raises), ("newer", returns_nonsense)], indirect=["chat"]
)
def test_a_fault_in_each_hook_of_each_job(ready, fault):
    jobs = job_classes(ready)
    assert len(jobs) > len(JOBS)
    for job, method in ((job, method) for job in jobs for method in METHODS if method in vars(job)):
        where = f"{job.__name__}.{method}"
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(job, method, fault)
            ordinary_turn(ready)
            guarded = "BLOCKED" in ready.call("terminal", command="terraform destroy").get("error", "")
            assert guarded == (where != "Corrections.stop"), where
            with day.working_on(ready, f"asks-{where}"):
                status = leaves(ready, "kanban_block", reason=day.REPEAT)
            if where == "Rulings.end":  # Nothing runs after it, so the question waits in the inbox.
                [veto] = Board(day.store_of(ready), "default").vetoes.of(f"asks-{where}")
                assert (veto.reason, veto.pending) == (day.REPEAT, True)
            else:
                assert (status, day.REPEAT in ready.blocks[0]["reason"]) == ("blocked", True), where
            with day.working_on(ready, f"completes-{where}"):
                status = leaves(ready, "kanban_complete", summary=day.FALSE_CLAIM)
            assert status != "running" or where == "Claims.end", where


@pytest.mark.parametrize("tool", ["kanban_block", "kanban_complete"])
def test_a_refused_card_is_handed_on_though_the_host_has_begun_to_fail(ready, tool):
    args = {"reason": day.REPEAT} if tool == "kanban_block" else {"summary": day.FALSE_CLAIM}
    for part in ("settings", "store", "profile", "cwd", "kanban_show"):
        with day.working_on(ready, f"t_{part}"), pytest.MonkeyPatch.context() as patch:
            ordinary_turn(ready)
            assert "error" in ready.call(tool, **args)
            if part == "kanban_show":
                patch.setitem(ready.results, part, lambda args: {"error": "database is locked"})
            else:
                patch.setattr(Hermes, part, raises)
            assert ready.call("web_search", query="kilns") == {"found": "kilns"}
            ready.fire("on_session_finalize")
            assert ready.card["status"] == "blocked", part


def test_store_protection_fails_closed_only_for_calls_that_could_reach_the_store(ready, monkeypatch):
    monkeypatch.setattr(protection, "refusal", raises)
    with day.working_on(ready, "t_1"):
        assert "could not be checked" in ready.call("terminal", command="rm -r build")["error"]
        assert leaves(ready, "kanban_block", reason=day.NEW) == "blocked"


@pytest.mark.parametrize("odd", [None, 7, "text", [None], {"a": {1}}])
def test_no_hook_raises_on_what_a_later_host_might_pass(ready, odd):
    names = "session_id platform user_message conversation_history args result status final_response"
    given = dict.fromkeys([*names.split(), "response_text", "tool_call_id"], odd)
    with day.working_on(ready, "t_1"):
        for tool in ("web_search", "kanban_block", odd):
            for hook in (*HOOKS, "tool_request"):
                answer = ready.fire(hook, tool_name=tool, **given)
                assert hook != "pre_tool_call" or answer is None


def test_a_job_that_cannot_start_leaves_the_others(ready, monkeypatch):
    monkeypatch.setattr("upheld.host.claims.register", raises)
    with day.working_on(ready, "t_1"):
        assert "already answered" in ready.call("kanban_block", reason=day.REPEAT)["error"]
        assert "BLOCKED" in ready.call("terminal", command="terraform destroy")["error"]
