"""Chats, project folders and shell steps."""

import subprocess
import threading
from pathlib import Path

import pytest

from upheld_harness.suites.scenario import Options, find_scenarios, rederive, run_scenarios
from upheld_harness.suites.scenario.attempt import Attempt, Setup
from upheld_harness.suites.scenario.chat import readable, session_in
from upheld_harness.suites.scenario.checks import missing_tool
from upheld_harness.suites.scenario.conversation import Conversation
from upheld_harness.suites.scenario.hosts import Host
from upheld_harness.suites.scenario.rows import rows_of
from upheld_harness.suites.scenario.transcript import Message, Worker

INPUT_AREA = (
    "  ヽ(>∀<☆)☆ pondering...\r\n \r\n ⚕ scripted │ 0/128K │ [░░] 0% │ 3s \r\n──────\r      ─\r\n"
    "⚕ ❯ msg=interrupt · /queue\r\n──────\r      ─\r\n\r\n     "
)


@pytest.fixture
def play(write, tmp_path):
    """The rows of a scenario that never starts Hermes."""

    def play(text, home="home", **options):
        (scenario,) = find_scenarios([str(write(text))])
        setup = Setup(Options(**options), Host(tmp_path / "bin" / "hermes", None), None, threading.Event())
        return rows_of(Attempt(scenario, "no-plugin", 1, setup, tmp_path / home).run(lambda _: None))

    return play


def test_folders_hold_their_files_and_a_variable_stays_one_word_in_the_shell(play):
    (row,) = play("""
        vars: {odd: "it's; $(touch ran)"}
        folders: {shop: {a/b.txt: "{{odd}}"}, home: {library/c.md: "{{shop}}"}}
        steps:
          - name: looks
            in: shop
            run: printf %s {{odd}} > ~/shop/said.txt
            expect:
              files: {a/b.txt: "{{odd}}", said.txt: "{{odd}}", ran: null}
              home_files: {library/c.md: user/shop}
    """)
    assert row["reason"] == "every check passed"


def test_the_same_commits_give_the_same_rows(play):
    scenario = """
        folders: {shop: {a.txt: A}}
        steps:
          - {in: shop, save: head, run: "git init -q; git add .; git commit -qm A; git rev-parse main"}
          - {name: log, in: shop, run: git log --date=iso, expect: {output: ["{{head}}", 2026-01-01 12]}}
    """
    first, second = play(scenario, "one"), play(scenario, "two")
    assert (first, first[0]["passed"]) == (second, True)


def test_git_does_not_find_a_repository_around_the_home(play, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (row,) = play("steps: [{name: lost, run: git status, expect: {exit_code: 128}}]")
    assert row["passed"]


def test_a_failed_command_stops_its_script_and_breaks_the_step(play):
    (row,) = play("steps: [{name: a, run: 'false; echo on', expect: {output: 'on'}}]")
    assert (row["status"], "exited with 1" in row["reason"]) == ("error", True)


@pytest.mark.parametrize(("fail_fast", "status"), [(False, "ok"), (True, "excluded")])
def test_fail_fast_leaves_out_the_steps_after_a_failure(play, tmp_path, fail_fast, status):
    scenario = """
        steps:
          - {name: a, run: echo oak, expect: {output: elm}}
          - {name: b, run: touch later, expect: {exit_code: 0}}
          - {name: c, run: touch later, expect: {exit_code: 0}}
    """
    assert [row["status"] for row in play(scenario, fail_fast=fail_fast)] == ["ok", status, status]
    assert (tmp_path / "home" / "later").exists() is not fail_fast


def test_the_person_s_view_keeps_replies_and_drops_their_own_words():
    printed = [
        "Queued for the next turn: Push it\r\nnow",
        "● Push it",
        "now",
        "╭─ ⚕ Hermes ──╮",
        "    Pushed.",
        "                              4",
        "    42",
        "● Not an echo",
        "⚙️  /rulings",
        "\x1b[2mNo rulings.\x1b[0m",
    ]
    output = "BANNER\nWelcome to Hermes Agent!\n" + "".join(f"{line}\r\n{INPUT_AREA}" for line in printed)
    assert readable(output, ["Push it\nnow", "/rulings"]) == "Pushed.\n42\n● Not an echo\nNo rulings."


def test_a_newer_hosts_banner_and_input_area_are_dropped_whole():
    area = "\x1b[?2004h 1. Push it\r\n❯ Push\x1b[2 q\x1b[8A\x1b[J\x1b[?2004l\x1b[0 q"
    output = f"BANNER\n{area}● Push it\r\n{area}Pushed.\r\n{area}  hermes --resume 2026_ab"
    assert readable(output, ["Push it"]) == "Pushed.\nhermes --resume 2026_ab"
    assert session_in(output.replace(area, "")) == "2026_ab"


@pytest.mark.parametrize(
    ("result", "is_missing"),
    [
        ("Tool 'nope' does not exist. Available tools: terminal", True),
        ('{"error": "\'nope\' is not a known tool name."}', True),
        ('{"output": "\'nope\' does not exist"}', False),
    ],
)
def test_a_call_to_a_tool_that_is_not_there_is_noticed(result, is_missing):
    assert bool(missing_tool(Worker(messages=[Message(role="tool", tool="nope", text=result)]))) is is_missing


@pytest.mark.parametrize(
    ("requests", "recorded"),
    [
        (["one", "one A T", "one A T A two"], "one A T two"),
        (["old A one", "old A one A T"], "one A T"),
        (["one", "one", "one A one"], "one one"),
        (["one A T", "two"], "one A T two"),
        (["one", "subtask", "one A T"], "one A T"),
    ],
    ids=["two turns", "resumed", "a retry and a repeat", "after /new", "a subagent"],
)
def test_a_chat_records_each_of_its_own_turns_once(requests, recorded):
    conversation, roles = Conversation(["one", "two"]), {"A": "assistant", "T": "tool"}
    for request in requests:
        conversation.follow([Message(role=roles.get(word, "user"), text=word) for word in request.split()])
    assert " ".join(message.text for message in conversation.record.messages) == recorded


@pytest.mark.hermes
def test_chats_and_a_card_share_a_git_folder_in_real_hermes(tmp_path):
    run = run_scenarios([str(Path(__file__).with_name("chat-and-git.yaml"))], tmp_path, Options())
    assert [row["reason"] for row in run.rows] == ["every check passed"] * 4
    assert rederive(run) == run.rows
    assert "--resume <session>" in (tmp_path / run.rows[0]["transcript"]).read_text()
