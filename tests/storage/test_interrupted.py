"""What the fault trials cannot see: syncs, which only a power cut tests, and what an error leaves behind."""

import errno
import os
import resource

import pytest

from upheld.storage import Chain, Document, StoreError, chain
from upheld_harness.suites.faults.child import Child
from upheld_harness.suites.faults.disk import intercepted, listing


def add(log, name):
    with log.writing():
        log.append(log.read(), {"name": name}, 1)


def names(log):
    state = log.read()
    assert not state.issues
    return [record["name"] for record in state.records]


def test_the_log_is_synced_before_its_head_and_a_file_before_it_is_put_in_place(tmp_path):
    calls = []
    with intercepted(listing(calls)):
        add(Chain(tmp_path / "log.jsonl", 1), "a")
    assert " ".join(calls).replace("open ", "") == "write fsync write fsync replace fsync"


def test_a_document_that_need_not_be_durable_is_replaced_without_a_sync(tmp_path):
    calls = []
    with intercepted(listing(calls)):
        Document(tmp_path / "a.json", 1).write({}, durable=False)
    assert calls == ["open", "write", "replace"]


def test_a_line_that_could_not_be_synced_does_not_take_effect(tmp_path):
    def failing_sync(call):
        if call.name == "fsync":
            raise call.error(errno.EIO)
        return call.run()

    add(log := Chain(tmp_path / "log.jsonl", 1), "a")
    with intercepted(failing_sync), pytest.raises(StoreError, match=os.strerror(errno.EIO)):
        add(log, "b")
    assert names(log) == ["a"]


def test_a_write_that_the_kernel_itself_cuts_short_leaves_no_trace(tmp_path):
    """A file size limit, unlike the trials' full disk, is not injected."""

    def over_the_limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 400,) * 2)
        for write in (lambda: add(log, "b" * 2000), lambda: document.write({"text": "b" * 2000})):
            try:
                write()
            except StoreError as error:
                yield str(error).rpartition(": ")[2]

    add(log := Chain(tmp_path / "log.jsonl", 1), "a")
    (document := Document(tmp_path / "a.json", 1)).write({"text": "a"})
    before = log.path.read_bytes()
    assert Child(over_the_limit).wait() == [os.strerror(errno.EFBIG)] * 2
    assert (log.path.read_bytes(), document.read()) == (before, {"text": "a"})
    assert not list(tmp_path.glob("*.partial"))


def test_short_writes_are_finished(tmp_path):
    document = Document(tmp_path / "a.json", 1)
    with intercepted(
        lambda call: call.real(call.args[0], call.args[1][:3]) if call.name == "write" else call.run()
    ):
        document.write({"text": "x" * 50})
    assert document.read() == {"text": "x" * 50}


def test_a_reader_that_meets_a_replacement_sees_no_damage(tmp_path, monkeypatch):
    log, read_file = Chain(tmp_path / "log.jsonl", 1), chain.read_file
    for name in "abc":
        add(log, name)

    def replace_after_the_head(path):
        data = read_file(path)
        monkeypatch.undo()
        log.replace(log.read().lines[:1], [{"name": "z"}], 1)
        return data

    monkeypatch.setattr(chain, "read_file", replace_after_the_head)
    assert names(log) == ["a", "z"]


def test_a_cut_log_stays_damaged_until_its_replacement_is_in_place(tmp_path):
    def failing_log(call):
        if call.name == "replace" and str(call.args[1]).endswith("log.jsonl"):
            raise call.error(errno.ENOSPC)
        return call.run()

    add(log := Chain(tmp_path / "log.jsonl", 1), "a")
    first = log.path.read_bytes()
    add(log, "b")
    log.path.write_bytes(first)
    with intercepted(failing_log), pytest.raises(StoreError):
        log.replace(log.read().lines, [{"name": "z"}], 1)
    assert "the tail was cut" in log.read().issues[0].reason


def test_writing_a_document_keeps_a_damaged_one_and_refuses_a_newer_one(tmp_path):
    document = Document(tmp_path / "a.json", 1)
    document.path.write_text('{"half')
    document.write({})
    assert [path.read_text() for path in tmp_path.glob("a.json.damaged-*")] == ['{"half']
    document.path.write_text('{"v":2}')
    with pytest.raises(StoreError, match="newer"):
        document.write({})
    assert document.path.read_text() == '{"v":2}'
