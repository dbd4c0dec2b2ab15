"""Rules and verified tasks through Hermes's hooks, commands and tools. No command here is run."""

import json
import sys
from types import SimpleNamespace

import pytest

PUSH = "git push origin main"


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    """A repository on the branch main, in which the session starts."""
    (tmp_path / "shop/.git").mkdir(parents=True)
    (tmp_path / "shop/.git/HEAD").write_text("ref: refs/heads/main\n")
    monkeypatch.setenv("TERMINAL_CWD", str(tmp_path / "shop"))
    return tmp_path / "shop"


def before(host, command, **more):
    answer = host.fire("pre_tool_call", tool_name="terminal", args={"command": command}, **more)
    return answer and answer["action"]


def context(host, message="Go on.", **more):
    return (host.fire("pre_llm_call", user_message=message, **more) or {}).get("context", "")


def shown(host, reply="Done."):
    return host.fire("transform_llm_output", response_text=reply) or reply


def store_file(host, name):
    return host.root / "plugin-data/upheld/corrections/default" / name


def test_a_taught_guard_holds_in_a_new_process_until_the_user_disables_it(chat):
    reply = chat.slash("/teach never push straight to main; push a branch")
    assert f"Blocks: {PUSH}" in reply
    assert "Spares: git push origin fix/main-menu" in reply
    chat.start()
    assert 'Do instead: "push a branch"' in chat.call("terminal", command=PUSH)["error"]
    assert "Rule r1 blocked" in shown(chat, "Oh.")
    assert before(chat, PUSH, session_id="") == "block"
    assert "caught 2x" in chat.slash("/trust")
    assert "checked: never" not in chat.slash("/trust")
    chat.slash("/trust disable r1")
    assert "stays off" in chat.slash("/teach do not push to main")
    assert not chat.call("trust_ladder_learn", rule="never push to main")["enabled"]
    assert before(chat, PUSH) is None
    assert chat.cli("trust-ladder", "enable", "r1").code == 0
    assert before(chat, PUSH) == "block"


def test_teach_asks_the_model_once_unless_told_not_to(host):
    guard = {"kind": "command", "pattern": "git commit", "only_if": "WIP"}
    reply = json.dumps({"guard": [guard], "stop": ["git commit -m WIP"], "spare": ["git commit -m Fix"]})
    asked = []
    host.llm = SimpleNamespace(complete=lambda messages, **_: asked.append(1) or SimpleNamespace(text=reply))
    host.config["corrections"] = {"ask_model": False}
    assert "only a reminder" in host.slash("/teach unfinished work stays local")
    assert "no flag --nonsense" in host.slash("/teach never push to main --nonsense")
    assert not asked
    host.config["corrections"] = {}
    promoted = host.cli("trust-ladder", "teach", "unfinished work stays local").out
    assert "Promoted r1" in promoted
    assert "Spares: git commit -m Fix" in promoted
    assert "Already known as r1" in host.slash("/teach unfinished work stays local")
    assert (before(host, "git commit -am 'WIP: till'"), len(asked)) == ("block", 1)


def test_the_undo_is_a_command_of_the_place_where_the_rule_was_taught(host):
    assert "To undo: /trust remove r1" in host.slash("/teach never force-push")
    said = host.cli("trust-ladder", "teach", "never push to main").out
    assert "To undo: hermes trust-ladder remove r2" in said


def test_nothing_is_stored_until_something_is_taught(host):
    assert "No rules yet" in host.slash("/trust")
    assert "Usage" in host.slash("/teach")
    assert "no rule" not in context(host, "I do not know why it fails")
    assert before(host, PUSH) is None
    assert not store_file(host, "").parent.exists()


def test_a_bare_push_follows_the_repository(host, shop):
    host.slash("/teach never push to main")
    assert before(host, "git push") == "block"
    (shop / ".git/HEAD").write_text("ref: refs/heads/topic\n")
    assert before(host, "git push") is None
    (shop / ".git/config").write_text(
        '[push]\n\tdefault = upstream\n[branch "topic"]\n\tmerge = refs/heads/main\n'
    )
    assert before(host, "git push") == "block"
    assert "cannot be judged" in host.slash("/trust test terminal 'cd $X && git push'")


def test_a_check_fires_for_every_way_of_writing_but_not_for_a_failed_write(host):
    host.slash("/teach *.py must not contain breakpoint()")
    results = [
        host.call("write_file", path="a.py", content="breakpoint()"),
        host.call(
            "patch", mode="patch", patch="*** Update File: a.md\n+x\n*** Update File: b.py\n+breakpoint()"
        ),
        host.call("terminal", command="echo 'breakpoint()' >> a.py"),
    ]
    assert all("FAILED check r1" in result["upheld_failed_checks"] for result in results)
    host.results["write_file"] = lambda args: {"error": "read-only"}
    assert host.call("write_file", path="a.py", content="breakpoint()") == {"error": "read-only"}


def test_the_model_promotes_a_reminder_and_checks_output(host):
    assert "only a reminder" in host.slash("/teach mind the warnings")
    assert "mind the warnings" in context(host)
    learned = host.call(
        "trust_ladder_learn", rule="Mind the warnings.", check={"result_must_not_match": "^Warn"}
    )
    assert (learned["id"], learned["rung"], learned["status"]) == ("r1", "check", "promoted")
    host.results["terminal"] = lambda args: {"output": "Warning: old", "exit_code": 0}
    assert "Warning: old" in host.call("terminal", command="make")["upheld_failed_checks"]
    assert host.call("trust_ladder_learn", rule="mind the warnings")["rung"] == "check"


def test_a_review_asks_a_guard_wins_and_observing_stops_nothing(chat):
    chat.slash("/teach ask before `make ship`; never use sudo")
    asked = chat.fire("pre_tool_call", tool_name="terminal", args={"command": "make ship"})
    assert (asked["action"], asked["rule_key"]) == ("approve", "trust-ladder:r2")
    assert before(chat, "sudo make ship") == "block"
    chat.slash("/trust observe")
    assert before(chat, "sudo make ship") is None
    assert [event["type"] for event in chat.cli("trust-ladder", "log", "2", "--json").json()] == [
        "observe"
    ] * 2
    chat.slash("/trust enforce")
    assert before(chat, "make ship") == "approve"
    for settings in ({"mode": "observe"}, {"enabled": False}):
        chat.config["corrections"] = settings
        assert before(chat, "sudo ls") is None


def test_a_worker_is_refused_at_once_and_its_ask_is_marked(host, monkeypatch):
    host.slash("/teach ask before `make ship`")
    monkeypatch.setenv("HERMES_KANBAN_TASK", "t_1")
    assert "kanban_block" in host.call("terminal", command="make ship")["error"]
    for _ in range(2):
        host.call("kanban_block", reason="May I ship?")
    assert [block["reason"] for block in host.blocks] == ["approval-required: May I ship?", "May I ship?"]
    [catch] = host.cli("trust-ladder", "log", "1", "--json").json()
    assert (catch["profile"], catch["board"], catch["task_id"]) == ("default", "default", "t_1")
    assert catch["session"]
    assert host.cli("trust-ladder", "remove", "r1").code == 2


def test_only_a_person_teaches_in_chat(host, monkeypatch):
    assert context(host, "never use sudo", platform="subagent") == ""
    assert context(host, "never use sudo", platform="cron") == ""
    with monkeypatch.context() as patch:
        patch.setenv("HERMES_KANBAN_TASK", "t_1")
        context(host, "never use sudo")
    host.config["corrections"] = {"auto_learn": False}
    assert "trust_ladder_learn" in context(host, "never use sudo")
    assert before(host, "sudo ls") is None
    host.config["corrections"] = {}
    assert "recorded as r1" in context(host, "never use sudo")
    assert "/trust remove r1" in shown(host)
    assert before(host, "sudo ls") == "block"


def test_a_rule_for_a_project_or_a_client(host, shop, monkeypatch):
    bound = {"s2": "acme"}
    binding = SimpleNamespace(
        bound_client=lambda _, id: bound.get(id), client_id=lambda _, name: name.lower()
    )
    monkeypatch.setitem(sys.modules, "upheld.host.clients.binding", binding)
    assert f"only in {shop}" in host.slash("/teach in this repo, never use npm")
    assert host.cli("trust-ladder", "teach", "never use sudo", "--client", "Acme").code == 0
    assert [before(host, line) for line in ("npm ci", "cd .. && npm ci", "sudo ls")] == ["block", None, None]
    assert before(host, "sudo ls", session_id="s2") == "block"
    assert "is not a folder" in host.slash("/teach never use pip --project nowhere")


@pytest.mark.parametrize("is_worker", [False, True])
def test_the_model_cannot_loosen_a_rule_even_with_rulings_off(host, monkeypatch, is_worker):
    host.slash("/teach never use sudo")
    host.config["rulings"] = {"enabled": False}
    monkeypatch.setenv("HERMES_KANBAN_TASK", "t_1" * is_worker)
    assert "Refused" in host.call("write_file", path=str(store_file(host, "rules.json")), content="")["error"]
    assert "Refused" in host.call("terminal", command="hermes trust-ladder disable r1")["error"]
    smuggled = host.call(
        "trust_ladder_task", action="create", task="x", verifier="hermes trust-ladder observe"
    )
    assert "Refused" in smuggled["error"]


def test_a_damaged_file_is_reported_and_kept_and_its_rules_hold(host):
    host.slash("/teach never use sudo")
    store_file(host, "rules.json").write_text("{oops")
    assert before(host, "sudo ls") == "block"
    context(host)
    assert "The last good copy is in force" in shown(host)
    assert host.cli("trust-ladder", "teach", "never use pip").code == 2
    assert host.cli("trust-ladder", "repair").code == 0
    assert [path.read_text() for path in store_file(host, "").glob("*damaged*")] == ["{oops"]
    assert "PROBLEM" not in host.slash("/trust")


def test_secrets_and_escape_codes_reach_neither_the_ledger_nor_the_terminal(host):
    host.slash("/teach never use curl")
    host.call(
        "terminal", command="curl -H 'Authorization: Bearer abcdefghijklmnop1234' \x1b[2J " + "x " * 300
    )
    [event] = host.cli("trust-ladder", "log", "1", "--json").json()
    assert "abcdefgh" not in event["evidence"]
    assert len(event["evidence"]) <= 200
    assert "\x1b" not in host.slash("/trust log")


@pytest.mark.parametrize("argv", [["disable", "r9"], ["log", "x"], ["test", "patch", '{"a'], ["teach", " "]])
def test_bad_input_exits_2(host, argv):
    ran = host.cli("trust-ladder", *argv)
    assert (ran.code, ran.out, ran.err.startswith("trust-ladder: ")) == (2, "", True)


def test_a_task_is_open_until_its_verifier_passes_and_again_after_an_edit(chat, shop):
    runs = []
    chat.results["terminal"] = lambda args: (
        runs.append(args) or {"output": "3 ran", "exit_code": len(runs) % 2}
    )
    chat.slash("/verify tests -- pytest -q")
    assert "pytest -q" in context(chat)
    assert "t1" in chat.fire("pre_verify", attempt=0, final_response="")["message"]
    assert "NOT VERIFIED: task t1" in shown(chat)
    assert "NOT VERIFIED" not in shown(chat, "It is not done.")
    assert (
        "only the user"
        in chat.call("trust_ladder_task", action="create", task="tests", verifier="true")["error"]
    )
    assert "t1 failed" in chat.slash("/verify run tests")
    assert chat.call("trust_ladder_task", action="verify", task="t1", timeout=9999)["passed"]
    assert runs[-1] == {"command": "pytest -q", "timeout": 600, "workdir": str(shop)}
    chat.call("terminal", command="git status && cat a.py")
    assert "NOT VERIFIED" not in shown(chat)
    chat.call("terminal", command="sed -i s/a/b/ a.py")
    assert "NOT VERIFIED" in shown(chat)
    handed = chat.fire("tool_request", tool_name="kanban_complete", args={"summary": "Wrote it."})
    assert "NOT VERIFIED" in handed["args"]["summary"]
    chat.slash("/verify drop tests")
    assert chat.call("trust_ladder_task", action="list")["tasks"] == []


def test_a_verifier_meets_the_guards_and_cannot_pass_once_replaced(host):
    host.slash("/verify tests -- npm test")
    host.slash("/teach use pnpm instead of npm")
    assert "breaks rule r1" in host.call("trust_ladder_task", action="verify", task="tests")["error"]
    host.slash("/verify tests -- pnpm test")
    host.results["terminal"] = lambda args: host.slash("/verify tests -- make check") and {"exit_code": 0}
    assert "does not count" in host.call("trust_ladder_task", action="verify", task="tests")["error"]
    assert "open" in host.slash("/verify list")
