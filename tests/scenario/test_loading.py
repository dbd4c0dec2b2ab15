"""Scenario files: what is accepted, and how the rest is refused."""

import pytest

from upheld_harness.errors import InputError
from upheld_harness.suites.scenario import DEFAULT_SCENARIO, find_scenarios
from upheld_harness.suites.scenario.variables import fill_part

CARD = "steps:\n  - card: {name: a, title: T}\n"
GOOD = CARD + "  - name: ask\n    dispatch: a\n    expect: {status: blocked}\n"
SCRIPT = GOOD + "    script:\n      - "
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 28))

REFUSED = {
    "empty": ("", 1, "should hold a mapping"),
    "syntax": (CARD + "  - name: a: b\n", 3, "not valid YAML"),
    "no-break space": ("about:\xa0Pasted\n" + GOOD, 1, "no-break space"),
    "unknown field": (GOOD + "    colour: red\n", 6, "colour"),
    "unknown status": (GOOD.replace("blocked", "stuck"), 5, "status"),
    "repeated key": (GOOD + "    name: again\n", 6, "appears twice"),
    "newer version": (GOOD + "version: 2\n", 6, "version"),
    "unknown card": (GOOD.replace("dispatch: a", "dispatch: b"), 4, "creates the card `b`"),
    "unknown profile": (GOOD.replace("T}", "T, assignee: ana}"), 2, "not under `profiles`"),
    "unknown variable": (SCRIPT + "say: '{{oops}}'\n", 7, "`oops` has no value"),
    "unquoted variable": (SCRIPT + "say: {{oops}}\n", 7, "quote a value"),
    "bad pattern": (SCRIPT + "{when: {prompt: '('}, then: [{say: x}]}\n", 7, "regular expression"),
    "two moves in one": (SCRIPT + "{say: x, call: y}\n", 7, "exactly one"),
    "group in else": (SCRIPT + "{when: {prompt: '(?P<g>.)'}, else: [{say: '{{g}}'}]}\n", 7, "`g` has no"),
    "empty check": (GOOD.replace("{status: blocked}", "{modes: [enforce]}"), 5, "checks nothing"),
    "empty phrase": (GOOD.replace("status: blocked", "question: ''"), 5, "at least 1 character"),
    "no checks": (CARD, 1, "nothing is expected"),
    "check of another action": (GOOD.replace("status: blocked", "exit_code: 0"), 3, "`run` or `chat` step"),
    "unknown folder": (GOOD + "  - {run: ls, in: shop}\n", 6, "not under `folders`"),
    "folder of a dispatch": (GOOD + "    in: home\n", 3, "the step that creates the card"),
    "folder named as a card": (GOOD + "folders: {a: {}}\n", 2, "`a` is taken"),
    "folder named as a variable": (GOOD + "vars: {b: x}\nfolders: {b: {}}\n", 7, "`b` is taken"),
    "variable in a folder": (GOOD + "folders:\n  b:\n    f: '{{oops}}'\n", 8, "`oops` has no value"),
    "escaping folder": (GOOD + "vars: {f: ../x}\nfolders: {b: {'{{f}}': y}}\n", 7, "stays inside"),
    "variable in a chat": (GOOD + "  - chat: ['{{oops}}']\n", 6, "`oops` has no value"),
    "nothing to resume": (GOOD + "  - {chat: Hi, resume: true}\n", 6, "no earlier step holds a chat"),
    "quiet command": (GOOD + "  - {chat: /rulings, quiet: true}\n", 6, "no slash command"),
    "files of nowhere": (GOOD + "  - {name: b, run: ls, expect: {files: {f: x}}}\n", 6, "which folder"),
    "turn of nothing": (GOOD.replace("blocked}", "blocked, turn: 2}"), 5, "`turn` goes with"),
    "repeated step": (GOOD + "  - {name: ask, expect: {card: a, status: done}}\n", 6, "two steps are named"),
    "escaping path": (GOOD.replace("T}", "T, files: {../x: y}}"), 2, "stays inside"),
    "escaping variable": (
        GOOD.replace("T}", "T, files: {'{{f}}': y}}") + "vars: {f: /x}\n",
        2,
        "stays inside",
    ),
    "misspelt setting": (GOOD + "settings:\n  rulings.restor: false\n", 7, "no setting named"),
    "missing steps file": ("steps_from: nowhere\n", 1, "no file of steps"),
    "python tag": (GOOD + "about: !!python/name:os.getcwd ''\n", 6, "not valid YAML"),
    "impossible date": (GOOD + "about: 2026-13-45\n", 6, "quote it"),
    "nul": (GOOD + 'about: "a\\0"\n', 6, "cannot be passed"),
    "control character": (GOOD + "about: \x01\n", 6, "control character"),
    "deep": (GOOD + "about: " + "[" * 500, 6, "nested more than"),
    "contains itself": (GOOD + "about: &x [*x]\n", 6, "expands to more"),
    "alias bomb": (BOMB, 1, "expands to more"),
    "huge": ("#" * 300_000, 1, "larger than"),
}


@pytest.mark.parametrize(("text", "line", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_bad_file_is_refused_with_its_line(write, text, line, cause):
    path = write(text)
    with pytest.raises(InputError) as refusal:
        find_scenarios([str(path)])
    assert cause in str(refusal.value)
    assert str(refusal.value).startswith(f"{path}:{line}: ") or cause == "expands to more"
    assert str(refusal.value).removeprefix(f"{path}:")[0].isdigit()


def test_a_folder_gives_its_scenarios_in_any_case_and_no_hidden_file(write):
    write(b"\0\5\x16\7", "._mine.yaml")
    assert [each.name for each in find_scenarios([str(write(GOOD, "mine.YAML").parent)])] == ["mine"]


def test_a_windows_file_is_the_same_scenario(write):
    plain = write(GOOD)
    windows = write(("\ufeff" + GOOD.replace("\n", "\r\n")).encode(), "windows.yml")
    first, second = find_scenarios([str(plain.parent)])
    assert (first.name, second.name) == (plain.stem, windows.stem)
    assert first.steps == second.steps


def test_a_variable_saved_in_one_mode_is_unknown_in_another(write):
    text = GOOD + "  - {hermes: [x], save: id, modes: [enforce]}\n  - {hermes: ['{{id}}']}\n"
    with pytest.raises(InputError, match=":7: the variable `id` has no value here in advisory mode"):
        find_scenarios([str(write(text))])
    assert find_scenarios([str(write(text + "modes: [enforce]\n"))])[0].modes == ["enforce"]


def test_shared_steps_count_towards_the_digest_and_are_named_in_errors(write):
    shared = write(GOOD, "shared.yaml")
    names = [str(write("steps_from: shared.yaml\n"))]
    before = find_scenarios(names)[0].digest
    shared.write_text(GOOD.replace("blocked", "done"))
    assert find_scenarios(names)[0].digest != before
    shared.write_text(GOOD.replace("title: T", "title: '{{job}}'"))
    with pytest.raises(InputError, match=r"shared\.yaml:2: .*`job`.*mine\.yaml"):
        find_scenarios(names)


def test_names_must_exist_and_be_distinct(write):
    with pytest.raises(InputError, match=f"Bundled: .*{DEFAULT_SCENARIO}"):
        find_scenarios(["bakey"])
    with pytest.raises(InputError, match="has the same name"):
        find_scenarios(["judge", str(write(GOOD, "judge.yaml"))])


def test_the_four_trades_cover_a_ruling_s_life_without_prompting_the_model():
    trades = [scenario for scenario in find_scenarios([]) if "choice" in scenario.vars]
    assert len(trades) == 4
    for scenario in trades:
        steps = {"first-ask", "answer", "reuse", "nearby-question", "stall", "after-retirement"}
        assert steps <= {step.name for step in scenario.steps}
        for card in (fill_part(step.card, scenario.vars) for step in scenario.steps if step.card):
            text = f"{card.title} {card.body}".lower()
            hints = ("precedent", "ruling", "block", "retire", scenario.vars["choice"].lower())
            assert [hint for hint in hints if hint in text] == []
