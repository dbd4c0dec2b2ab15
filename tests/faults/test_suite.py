"""A quick, seeded sample of `upheld faults`, and proof that each trial can fail."""

import json
import os
import re
import sys
from contextlib import nullcontext, suppress
from functools import partial

import pytest

from upheld.corrections import rulebook
from upheld.rulings import cards, observations
from upheld.storage import Chain, Document, StoreError, document, files, lock
from upheld_harness.runs import read_run
from upheld_harness.suites import faults
from upheld_harness.suites.faults import Effort, failures, run_faults, summary
from upheld_harness.suites.faults.child import Child, ChildError
from upheld_harness.suites.faults.disk import intercepted
from upheld_harness.suites.faults.run import FAULTS
from upheld_harness.suites.faults.stores import STORES


@pytest.mark.parametrize("fault", FAULTS)
def test_the_stores_hold(fault, tmp_path, monkeypatch):
    """Each fault meets a third of the stores, so each store meets two faults or more."""
    monkeypatch.setattr(sys.modules["upheld_harness.suites.faults.crowd"], "PROCESSES", 3)
    names = [store.name for store in STORES[FAULTS.index(fault) % 3 :: 3]]
    run = run_faults(tmp_path, Effort(kills=len(names), writes=2, sample=1), 7, [fault], names)
    assert failures(run) == []
    assert [row["store"] for row in run.rows if row["trials"]] == names
    assert fault != "killed" or sum(row["trials"] for row in run.rows) == len(names)


def test_it_is_an_ordinary_run(upheld, tmp_path):
    (tmp_path / "run").mkdir()
    sample = run_faults(tmp_path / "run", Effort(kills=1), 7, ["killed"], ["rulings"])
    stored = read_run(sample.folder)
    assert (stored.manifest.suite, stored.manifest.seed, stored.damage()) == ("faults", 7, [])
    assert upheld("show", sample.folder).out.strip() == summary(sample)
    assert "held" in upheld("show", sample.folder, "killed/rulings").out
    assert upheld("compare", sample.folder, sample.folder).code == 0
    assert upheld("report", "--html", sample.folder).code == 0
    assert "SIGKILL inside a write" in (sample.folder / "report.html").read_text(encoding="utf-8")


def no_lock(patch):
    patch.setattr(lock, "_try_lock", lambda descriptor: True)


def no_lock_and_no_clash(patch):
    """Without this, writers would trip over one partial file before they could lose an update."""
    no_lock(patch)

    def replace_file(path, data, **how):
        files.replace_file(own := path.with_name(f".{os.getpid()}"), data)
        own.replace(path)

    patch.setattr(document, "replace_file", replace_file)


def no_cap(patch):
    patch.setattr(cards, "MAX_VETOES", 99)
    patch.setattr("upheld.rulings.gate.MAX_VETOES", 99)


def no_atomic_replace(patch):
    def in_place(path, data, **how):
        with files.naming(path), files._opened(path, os.O_WRONLY | os.O_TRUNC) as descriptor:
            files._write_all(descriptor, data)

    patch.setattr(document, "replace_file", in_place)


def no_memory_of_imports(patch):
    patch.setattr(observations.Observations, "imported", lambda self: set())


def no_counter(patch):
    checked = rulebook.checked_fields
    patch.setattr(rulebook, "checked_fields", lambda *args: {**checked(*args), "next_id": 1, "rules": []})


def errors_swallowed(patch):
    def quiet(path, data, **how):
        with suppress(StoreError):
            files.replace_file(path, data)

    patch.setattr(document, "replace_file", quiet)


def errors_unnamed(patch):
    patch.setattr(files, "naming", lambda path: nullcontext())


def no_head(patch):
    patch.setattr(Chain, "_check_head", lambda *args: None)


def damage_read_as_empty(patch):
    patch.setattr(document, "parse_object", lambda data: files.parse_object(data) or {"v": 1})


def damage_overwritten(patch):
    patch.setattr(Document, "write", Document._store)


@pytest.mark.parametrize(
    ("remove", "fault", "store", "complaint"),
    [
        (no_lock, "concurrent", "rulings", ""),
        (no_lock_and_no_clash, "concurrent", "tasks", "was given out|then lost"),
        (no_lock_and_no_clash, "concurrent", "bindings", "acknowledged, then lost"),
        (no_cap, "concurrent", "vetoes", "a veto on t_0 was given out 48 times"),
        (no_counter, "concurrent", "rules", "r1 was given out"),
        (no_atomic_replace, "killed", "tasks", "damaged"),
        (no_atomic_replace, "full-disk", "sent-back", "damaged"),
        (no_memory_of_imports, "killed", "imported-rulings", "stored twice"),
        (errors_swallowed, "read-only", "bindings", "acknowledged, then lost"),
        (errors_unnamed, "full-disk", "sent-back", "OSError"),
        (no_head, "truncated", "rulings", "lost without a message"),
        (damage_read_as_empty, "garbled", "tasks", "lost without a message"),
        (damage_overwritten, "newer", "bindings", "destroyed the damaged file"),
    ],
)
def test_without_a_safeguard_a_trial_fails(remove, fault, store, complaint, tmp_path, monkeypatch):
    remove(monkeypatch)
    [row] = run_faults(tmp_path, Effort(kills=12, writes=3), 0, [fault], [store]).rows
    assert (row["status"], row["observed"]) == ("ok", "failed")
    assert re.search(complaint, row["reason"])


def test_a_failure_exits_with_1_and_is_the_same_for_the_same_seed(upheld, monkeypatch, tmp_path):
    monkeypatch.setattr(faults, "run_faults", partial(run_faults, faults=["killed"], stores=["tasks"]))
    assert upheld("faults", "--kills", 2).code == 0
    no_atomic_replace(monkeypatch)
    ran = [upheld("faults", "--kills", 12, "--seed", 3, "--out", name, "--json") for name in "ab"]
    assert [(each.code, json.loads(each.out)["ok"]) for each in ran] == [(1, False)] * 2
    assert (tmp_path / "a/manifest.json").read_text() == (tmp_path / "b/manifest.json").read_text()
    assert "- killed/tasks: " in upheld("show", "a").out


def test_a_trial_that_breaks_is_not_a_pass(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "kill", lambda *args: os._exit(0))
    run = run_faults(tmp_path, Effort(kills=1), 0, ["killed"], ["tasks"])
    assert failures(run) == [
        "killed/tasks: could not be tried: ChildError: a process was not killed, and ended with status 0"
    ]
    with pytest.raises(ChildError, match="ZeroDivisionError"):
        Child(lambda: [1 / 0]).wait()


def test_no_store_changes_the_disk_behind_the_back_of_the_trials(tmp_path):
    """Python's audit events show what the wrappers in `os` would miss, such as `Path.write_text`."""

    def unseen():
        inside, missed = [], []

        def audit(event, args):
            writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
            changes = event in ("os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.link", "os.truncate")
            if (writes or changes) and not inside and not str(args[0]).startswith(f"{tmp_path}/old-"):
                missed.append(f"{event} {args[0]}")

        def handle(call):
            inside.append(call)
            try:
                return call.run()
            finally:
                inside.pop()

        for store in STORES:
            store.prepare(tmp_path)
        sys.dont_write_bytecode = True
        sys.addaudithook(audit)  # It cannot be removed, hence the child.
        with intercepted(handle):
            for store in STORES:
                for number in range(store.kinds):
                    list(store.write(tmp_path, "w", number))
        return missed

    assert Child(unseen).wait() == []
