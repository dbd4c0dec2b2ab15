"""Rules and tasks under any order of changes. Each `Store` has its own cache, as each process does."""

import json
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from upheld.corrections.rule import RuleError
from upheld.corrections.sentences import read
from upheld.corrections.store import Store
from upheld.corrections.tasks import Task, says_done
from upheld.storage import StoreError

RULES = [read(f"never use {program}")[0] for program in ("npm", "pip", "apt")]
SIDE = st.sampled_from([0, 1])
NAME = st.sampled_from(["a", "b"])


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)


class TwoProcesses(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.stores = [Store(Path(self.folder.name), "default") for _ in range(2)]
        self.ids = set()

    def teardown(self):
        self.folder.cleanup()

    def fresh(self, new_id):
        assert new_id not in self.ids
        self.ids.add(new_id)


class RuleLife(TwoProcesses):
    def __init__(self):
        super().__init__()
        self.expected = {}

    @rule(side=SIDE, taught=st.sampled_from(RULES), source=st.sampled_from(["teach", "model"]))
    def learn(self, side, taught, source):
        added = self.stores[side].rulebook.add(replace(taught, source=source))
        if taught.text not in self.expected:
            self.fresh(added.rule.id)
            self.expected[taught.text] = (added.rule.id, True)

    @precondition(lambda self: self.expected)
    @rule(side=SIDE, enabled=st.sampled_from([True, False, None]), data=st.data())
    def manage(self, side, enabled, data):
        text = data.draw(st.sampled_from(sorted(self.expected)))
        rule_id, _ = self.expected.pop(text)
        if enabled is None:
            self.stores[side].rulebook.remove(rule_id)
        else:
            self.stores[side].rulebook.set_enabled(rule_id, enabled)
            self.expected[text] = (rule_id, enabled)

    @precondition(lambda self: self.ids)
    @rule(side=SIDE)
    def damage_and_repair(self, side):
        (self.stores[side].folder / "rules.json").write_text("{")
        self.every_process_sees_the_same()
        self.stores[side].rulebook.repair()

    @invariant()
    def every_process_sees_the_same(self):
        for store in self.stores:
            assert {
                each.text: (each.id, each.enabled) for each in store.rulebook.read().rules
            } == self.expected


class TaskLife(TwoProcesses):
    def __init__(self):
        super().__init__()
        self.expected, self.runs = {}, []

    def changed(self, name, verifier):
        """A new `era` stands for a state of the task and its files that no earlier run has seen."""
        self.expected[name] = {"verifier": verifier, "era": object(), "passed": False}

    @rule(side=SIDE, name=NAME, verifier=NAME, source=st.sampled_from(["user", "model"]))
    def create(self, side, name, verifier, source):
        old, task = self.expected.get(name), Task("", name, verifier, source)
        if old and old["verifier"] != verifier and source == "model":
            with pytest.raises(RuleError, match="only the user"):
                self.stores[side].tasks.create(task)
            return
        created = self.stores[side].tasks.create(task)
        if not old:
            self.fresh(created.id)
        if not old or old["verifier"] != verifier:
            self.changed(name, verifier)

    @precondition(lambda self: self.expected)
    @rule(side=SIDE, data=st.data(), drop=st.sampled_from([False, False, True]))
    def begin_or_drop(self, side, data, drop):
        tasks = self.stores[side].tasks
        task = tasks.find(data.draw(st.sampled_from(sorted(self.expected))), "", None)
        if drop:
            tasks.drop(task.id)
            del self.expected[task.name]
        else:
            self.runs.append((tasks.begin(task), self.expected[task.name]["era"]))

    @precondition(lambda self: self.runs)
    @rule(side=SIDE, code=st.sampled_from([0, 0, 1]), end=st.sampled_from([0, -1]))
    def finish(self, side, code, end):
        begun, era = self.runs.pop(end)
        is_current = self.expected.get(begun.name, {}).get("era") is era
        assert bool(self.stores[side].tasks.finish(begun, code, "")) == is_current
        if is_current:
            self.expected[begun.name]["passed"] = code == 0

    @rule(side=SIDE)
    def edit(self, side):
        self.stores[side].tasks.note_edits(["/shop/a.py"])
        for name, task in self.expected.items():
            self.changed(name, task["verifier"])

    @invariant()
    def only_a_current_run_passes(self):
        seen = {task.name: (task.verifier, task.status == "passed") for task in self.stores[0].tasks.all()}
        assert seen == {name: (task["verifier"], task["passed"]) for name, task in self.expected.items()}


TestRuleLife, TestTaskLife = RuleLife.TestCase, TaskLife.TestCase
TestRuleLife.settings = settings(max_examples=6, stateful_step_count=20)
TestTaskLife.settings = settings(max_examples=12, stateful_step_count=25)

WRITER = """
import sys
from pathlib import Path
from upheld.corrections.rule import Rule
from upheld.corrections.store import Store
from upheld.corrections.tasks import Task
store = Store(Path(sys.argv[1]), "default")
for number in range(10):
    store.learn([Rule(f"{sys.argv[2]} {number}")])
    store.tasks.create(Task("", f"{sys.argv[2]} {number}", "true"))
"""


def test_real_processes_lose_no_write_and_share_no_id(tmp_path):
    store = Store(tmp_path, "default")
    assert store.rulebook.read().rules == []
    assert not store.folder.exists()
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len({each.id for each in store.rulebook.read().rules}) == 30
    assert len({each.id for each in store.tasks.all()}) == 30


def test_an_old_file_is_not_read_again_until_it_changes(tmp_path, monkeypatch):
    store, other = Store(tmp_path, "default"), Store(tmp_path, "default")
    other.learn(RULES[:1])
    later = time.time() + 60
    monkeypatch.setattr("time.time", lambda: later)
    book = store.rulebook.read()
    with monkeypatch.context() as patch:
        patch.setattr("upheld.corrections.rulebook.read_file", None)
        assert store.rulebook.read() is book
    other.set_enabled("r1", False)
    assert not store.rulebook.read().rules[0].enabled


def test_a_bad_entry_is_skipped_reported_and_kept(tmp_path):
    store = Store(tmp_path, "default")
    store.learn(RULES[:1])
    path = store.folder / "rules.json"
    fields = json.loads(path.read_text())
    odd = {"id": "r7", "text": "x", "rung": "guard", "matches": [{"pattern": "("}], "later": 1}
    path.write_text("\ufeff" + json.dumps(fields | {"rules": [odd, *fields["rules"]]}, indent=2))
    assert "r7 failed to load" in store.rulebook.read().problems[0]
    assert store.learn(RULES[1:2])[0].rule.id == "r8"
    assert len(store.rulebook.read().rules) == 2
    assert odd in json.loads(path.read_text())["rules"]


def test_a_newer_file_is_neither_written_nor_set_aside(tmp_path):
    store = Store(tmp_path, "default")
    store.learn(RULES[:1])
    (store.folder / "rules.json").write_text('{"v": 9}')
    for change in (store.rulebook.repair, lambda: store.learn(RULES)):
        with pytest.raises(StoreError, match="newer"):
            change()


def test_an_imported_id_is_kept_only_if_it_was_never_used(tmp_path):
    added = Store(tmp_path, "default").learn(replace(each, id="r5") for each in RULES[:2])
    assert [each.rule.id for each in added] == ["r5", "r6"]


@pytest.mark.parametrize("reply", ["Done.", "I fixed it, but slowly.", "It wasn't easy; all set now."])
def test_replies_that_say_done(reply):
    assert says_done(reply)


@pytest.mark.parametrize(
    "reply", ["It is not done.", "I haven't finished.", "I'll say when it is done.", "Done?"]
)
def test_replies_that_do_not(reply):
    assert not says_done(reply)
