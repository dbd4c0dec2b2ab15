"""Two sessions, and two profiles, served by one process at the same time."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from faults import day


class Talk:
    """One conversation. Each of its calls first makes its profile the current one, as a gateway does."""

    def __init__(self, host, profile, session_id):
        self.host, self.profile, self.id = host, profile, session_id

    def fire(self, hook, **given):
        self.host.profile_name = self.profile
        return self.host.fire(hook, session_id=self.id, **given)

    def call(self, tool, result=None, **args):
        call = {"tool_name": tool, "tool_call_id": "call1", "args": args}
        if refusal := self.fire("pre_tool_call", **call):
            return refusal["message"]
        result = json.dumps(result) if result else self.host.dispatch_tool(tool, args, self.id)
        self.fire("post_tool_call", result=result, status="ok", **call)
        return self.fire("transform_tool_result", result=result, **call) or result

    def run_tests(self, passing):
        output = "3 passed in 0.1s" if passing else "1 failed, 2 passed in 0.1s"
        self.call("terminal", {"output": output, "exit_code": int(not passing)}, command="pytest")


@pytest.fixture(autouse=True)
def two_clients(chat, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    homes = {"default": chat.root, "other": chat.root / "profiles" / "other"}
    monkeypatch.setattr(sys.modules["hermes_constants"], "get_hermes_home", lambda: homes[chat.profile_name])
    chat.config["claims"] = {"mode": "annotate"}
    for name, summary in (("Acme", "Makes anvils."), ("Borealis", "Sells sledges.")):
        assert chat.call("engagements_create", kind="client", name=name, sections={"Summary": summary})["ok"]


PAIRS = {
    "two sessions": (("default", "a"), ("default", "b")),
    "two profiles": (("default", "a"), ("other", "b")),
    "two profiles with one session id": (("default", "a"), ("other", "a")),
}


@pytest.fixture(params=PAIRS)
def pair(request, chat):
    talks = [Talk(chat, *each) for each in PAIRS[request.param]]
    for talk in talks:
        day.turn(talk)
    return talks


def test_a_claim_is_checked_against_its_own_sessions_calls(pair):
    one, other = pair
    one.run_tests(passing=False)
    other.run_tests(passing=True)
    assert "Contradicted" in day.reply(one, day.FALSE_CLAIM)
    assert day.reply(other, day.FALSE_CLAIM) == day.FALSE_CLAIM
    assert day.turn(other) == ""
    assert "do not back" in day.turn(one)


def test_a_binding_is_its_sessions_alone_and_outlives_the_other(pair):
    one, other = pair
    one.call("engagements_bind", client="acme")
    assert "anvils" not in day.turn(other) + other.call("engagements_context")
    other.call("engagements_bind", client="borealis")
    assert "anvils" in one.call("engagements_context")
    one.fire("on_session_finalize")
    assert "sledges" in other.call("engagements_context")


def test_a_clients_rule_and_its_notice_stay_in_the_bound_session(chat, pair):
    one, other = pair
    one.call("engagements_bind", client="acme")
    chat.slash("/teach never run `make deploy` --client acme")
    assert "BLOCKED" in one.call("terminal", command="make deploy")
    assert "BLOCKED" not in other.call("terminal", {"exit_code": 0}, command="make deploy")
    assert "deploy" not in day.reply(other, "Looking.") + day.turn(other)
    assert "Rule r1 blocked" in day.reply(one, "Looking.")


def test_rules_and_tasks_belong_to_a_profile(chat):
    one, other = Talk(chat, "default", "a"), Talk(chat, "other", "a")
    chat.slash("/teach never run `make deploy`")
    chat.slash("/verify docs -- make docs")
    assert "make deploy" in day.turn(one)
    assert "make" not in day.turn(other) + chat.slash("/trust log")
    assert "NOT VERIFIED" not in day.reply(other, "Done.")
    assert "NOT VERIFIED" in day.reply(one, "Done.")


def test_a_profile_that_keeps_its_rulings_to_itself(chat, monkeypatch):
    chat.settings = {"scope": "profile"}
    chat.rule("CSV or Parquet for the export?", "Parquet.")
    monkeypatch.setenv("HERMES_KANBAN_TASK", "t_1")
    one, other = Talk(chat, "default", "a"), Talk(chat, "other", "b")
    assert "Parquet." in day.turn(one)
    monkeypatch.setenv("HERMES_KANBAN_TASK", "t_2")
    assert "Parquet." not in day.turn(other)


def test_sessions_on_threads(chat):
    def converse(number):
        talk, (client, summary) = Talk(chat, "default", f"t{number}"), clients[number % 2]
        day.turn(talk)
        talk.call("engagements_bind", client=client)
        talk.run_tests(passing=number % 2)
        return summary in talk.call("engagements_context"), "Contradicted" in day.reply(talk, day.FALSE_CLAIM)

    clients = [("acme", "anvils"), ("borealis", "sledges")]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(converse, range(8))) == [(True, True), (True, False)] * 4
