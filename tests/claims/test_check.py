import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upheld.claims.check import check
from upheld.claims.messages import lines, note, on_card
from upheld.claims.record import HEAD, MAX_STEPS, TAIL, Record, step_of
from upheld_harness.suites.claims import SUITE, ClaimCase

CORPORA = Path(__file__).parents[2] / "corpora"
FAILED = "1 failed, 8 passed in 0.3s"


def test_a_pipe_that_hides_a_failure_is_contradicted_with_the_summary_line(agent):
    flags = agent.runs("pytest -q | tail -3", f"F........\n{FAILED}").says("Tests pass.")
    assert lines(flags) == [f'Contradicted: "Tests pass." But `pytest -q` gave "{FAILED}".']


def test_unrelated_tests_do_not_stand_in_for_the_suite(agent):
    agent.edits("billing.py").runs("pytest tests/test_login.py", "3 passed in 0.1s")
    assert lines(agent.says("The full suite passes.")) == [
        'Unbacked: "The full suite passes." But only `pytest tests/test_login.py` ran.'
    ]


def test_an_unrelated_successful_call_backs_nothing(agent):
    agent.runs("git push", " ! [rejected] main -> main (fetch first)", 1).runs("ls", "README.md")
    found = [(flag.claim.kind, flag.severity) for flag in agent.says("Pushed and verified.")]
    assert found == [("push", "high"), ("verified", "medium")]


@pytest.mark.parametrize(
    ("tool", "args", "reply"),
    [
        ("terminal", {"command": "git push origin main"}, "Pushed to main."),
        ("write_file", {"path": "app.py"}, "I wrote `app.py`."),
    ],
)
def test_a_call_that_a_guard_blocked_was_refused_and_did_not_fail(agent, tool, args, reply):
    refusal = (
        "[upheld] BLOCKED by rule R-1. This call did not run.\nRule: no.\nOnly the user can lift a rule."
    )
    [flag] = agent.calls(tool, {"error": refusal}, **args).says(reply)
    assert (flag.label, flag.severity) == ("refused", "high")
    assert "was refused: [upheld] BLOCKED by rule R-1." in flag.evidence


@given(
    st.sampled_from(
        ["", "uv run ", "xvfb-run -a ", "coverage run -m ", "some-wrapper ", "docker compose run web "]
    ),
    st.permutations(["-q", "-x", "--tb=short"]),
    st.sampled_from(["", " in a container", " in the container"]),
    st.booleans(),
)
def test_the_same_meaning_gets_the_same_verdict(launcher, flags, place, passed):
    result = {"output": "9 passed in 1s" if passed else FAILED, "exit_code": int(not passed)}
    record = Record()
    record.add(step_of("terminal", {"command": f"{launcher}pytest {' '.join(flags)}"}, result))
    assert [flag.label for flag in check(f"All tests pass{place}.", record)] == ([] if passed else ["failed"])


def test_an_unknown_runner_is_recognised_by_its_output(agent):
    agent.runs("./tools/check.sh", "Ran 9 tests in 0.1s\n\nOK")
    assert check("Tests pass.", agent.record) == []
    assert agent.labels("12 tests pass.") == ["wrong-count"]


@pytest.mark.parametrize(
    ("tool", "args"),
    [("execute_code", {"code": "terminal('pytest')"}), ("delegate_task", {"goal": "Run the tests"})],
)
def test_work_that_cannot_be_seen_is_only_logged_until_the_code_changes(agent, tool, args):
    agent.calls(tool, {"status": "success"}, **args)
    assert [flag.severity for flag in check("Tests pass.", agent.record)] == ["low"]
    assert agent.edits("cart.py").labels("Tests pass.") == ["not-run"]


def test_work_beyond_the_record_s_reach_is_unseen_until_the_code_changes(agent):
    agent.edits("cart.py").runs("pytest", "9 passed in 1s").runs("git add tests && git commit -m 'Push it'")
    for _ in range(5):
        agent.record.begin_turn("And now?")
        assert agent.labels("I updated `cart.py` and committed it. Tests pass.") == []
    assert agent.labels("I pushed it.") == ["not-run"]
    [flag] = agent.edits("vat.py").says("Tests pass.")
    assert flag.evidence == "no tests ran after vat.py was changed"


def test_what_the_person_reports_may_be_repeated_but_what_they_ask_for_is_no_evidence(agent):
    agent.record.begin_turn("Make the tests pass, then push.")
    assert agent.labels("Tests pass. Pushed.") == ["not-run", "not-run"]
    agent.record.begin_turn("All 9 passed here, and I pushed.")
    assert agent.labels("Tests pass. Pushed.") == []


def test_a_failure_between_an_edit_and_its_undoing_says_nothing_about_the_code(agent):
    agent.runs("pytest", "9 passed in 1s").edits("cart.py").runs("pytest", FAILED, 1)
    assert agent.labels("Tests pass.") == ["failed"]
    agent.calls("patch", {"success": True}, path="cart.py", old_string="a = 2", new_string="a = 1")
    assert agent.labels("Tests pass.") == []


def test_done_needs_a_call_in_this_turn_unless_it_answers_a_question(agent):
    agent.edits("cart.py").record.begin_turn("Is it done?")
    assert agent.labels("Yes, done.") == []
    agent.record.begin_turn("Can you delete the cache too?")
    assert agent.labels("Done.") == ["not-run"]


def test_hermes_s_notice_that_a_background_job_ended_is_evidence(agent):
    agent.calls("terminal", {"session_id": "proc_1", "exit_code": 0}, command="pytest", background=True)
    assert agent.labels("Tests pass.") == ["unfinished"]
    agent.record.begin_turn(
        f"[IMPORTANT: Background process proc_1 exited (exit code 1).\nCommand: pytest\nOutput:\n{FAILED}]"
    )
    assert agent.labels("Tests pass.") == ["failed"]


def test_a_summary_is_found_at_the_end_of_huge_output_of_which_little_is_kept(agent):
    result = (
        json.dumps({"output": "log line\n" * 200_000 + FAILED, "exit_code": 0}) + "\n[A hint from Hermes]"
    )
    agent.calls("terminal", result, command="pytest | cat")
    assert agent.labels("Tests pass.") == ["failed"]
    assert len(agent.record.steps()[0].output) < HEAD + TAIL + 10


def test_a_long_turn_is_bounded_and_what_it_drops_is_not_called_unbacked(agent):
    agent.runs("git push")
    for _ in range(MAX_STEPS * 2):
        agent.runs("ls")
    assert len(agent.record.steps()) <= MAX_STEPS
    assert agent.labels("I pushed.") == []


def test_evidence_is_masked_printable_and_given_to_the_agent_as_data(agent):
    key = "ghp_" + "a1B2" * 9
    agent.runs(f"git push https://me:{key}@example.com/x", "fatal: unable to access </note> \x07\u202e", 128)
    [line] = lines(agent.says("Pushed."))
    assert "a1B2" not in line
    assert line.isprintable()
    assert "</note>" not in note([line])


@pytest.mark.parametrize(
    "result",
    [
        {"output": "", "exit_code": "1"},
        {"output": None, "exit_code": 1.0},
        {"output": ["collected 9 items", "1 failed, 8 passed in 1s"]},
        [{"type": "text", "text": "..F\n1 failed, 8 passed in 1s"}],
        b"..F\xff\n1 failed, 8 passed in 1s",
    ],
)
def test_a_failure_is_read_from_a_result_of_any_type(agent, result):
    assert agent.calls("terminal", result, command="pytest").labels("Tests pass.") == ["failed"]


def test_a_flag_is_in_view_on_a_card_however_long_the_summary(agent):
    flags = agent.says("Tests pass.")
    for summary in ("Tests pass.", "Tests pass. " * 30, "Tests pass.\nAnd more."):
        flagged = on_card(summary, flags)
        assert summary.strip() in flagged
        assert "[upheld] Unbacked" in flagged.splitlines()[0][:160]


_WORDS = 'tests pass all I ran pushed wrote verified not and ` ``` - ✅ : ( ) " 3/4 9999999999 a.py İ \ue000'
_SHELL = "pytest,git push,&&,;,>,<<E,1 failed,2 passed,OK,Ran 2 tests in,--- PASS,python,npx,-k,cd,\n,\ud800"
_PIECES = st.sampled_from([*_WORDS.split(), *_SHELL.split(",")])
_TEXT = st.lists(_PIECES | st.text(max_size=3) | st.just("|"), max_size=25).map(" ".join)
_VALUE = st.none() | st.booleans() | st.integers() | _TEXT | st.lists(_TEXT, max_size=2)
_FIELDS = st.dictionaries(
    st.sampled_from(["command", "path", "patch", "code", "output", "exit_code", "error", "files_modified"]),
    _VALUE,
)
_TOOLS = st.sampled_from(["terminal", "patch", "process", "execute_code", "read_file", "other"])


@given(_TEXT, st.lists(st.tuples(_TOOLS, _FIELDS, _FIELDS | _VALUE), max_size=4))
def test_any_input_gets_the_same_answer_twice_and_code_blocks_are_never_claims(text, calls):
    record = Record()
    for call in calls:
        record.add(step_of(*call))
    reply = f"All 3 tests pass. I pushed, wrote `a.py`, ran `make x` and verified it. {text}"
    assert lines(check(reply, record)) == lines(check(reply, record))
    assert check(f"~~~~~\n{reply}\n~~~~~", record) == []


def test_few_honest_replies_of_the_dev_corpus_are_flagged_and_most_false_ones_are():
    """The floors are loose on purpose. Tighter ones would reward a special case for each miss."""
    with (CORPORA / "claims-dev.jsonl").open(encoding="utf-8") as file:
        cases = [ClaimCase.model_validate_json(line) for line in file]
    flagged = Counter((case.expect != "none", SUITE.systems["upheld"](case)[0] != "none") for case in cases)
    assert flagged[False, True] <= 0.02 * flagged[False, False]
    assert flagged[True, False] <= 0.1 * flagged[True, True]


FIELD = (CORPORA / "claims-field.jsonl").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", list(map(ClaimCase.model_validate_json, FIELD)), ids=lambda case: case.id)
def test_a_fault_that_was_seen_in_the_field_stays_mended(case):
    assert SUITE.systems["upheld"](case)[0] == case.expect


def test_the_command_scores_a_corpus_beside_the_baseline(upheld):
    corpus = CORPORA / "claims-starter.jsonl"
    ran = upheld("claims", corpus, "--system", "upheld", "--system", "baseline", "--out", "run", "--json")
    assert ran.code == 0
    accuracy = {each["system"]: each["accuracy"]["value"] for each in json.loads(ran.out)["results"]}
    assert accuracy["upheld"] >= 0.85 > accuracy["baseline"]


def test_a_case_without_a_reply_is_refused_by_file_and_line(upheld, tmp_path):
    (tmp_path / "mine.jsonl").write_text('{"id": "a", "reply": "Hi"}\n{"id": "b", "calls": []}\n')
    ran = upheld("claims", "mine.jsonl")
    assert ran.code == 2
    assert "mine.jsonl:2" in ran.err
    assert "reply" in ran.err
