"""Each stored file, damaged: a message, the file kept, the other jobs at work, and the question delivered."""

import errno
import json
import os
import stat
from random import Random

import pytest

from faults import day
from upheld_harness.suites.faults.damage import newer
from upheld_harness.suites.faults.disk import freezing, intercepted

# No decision or message depends on these: they are copies, totals, or notes for `status`.
SPARE = ("*.last-good.json", "*.totals.json", "last-check.json", "snapshots/*", "history/*/*")
# A full segment is not read again, and the rest of a record is the user's own prose.
SHOWS_NOTHING = ("0*.jsonl", "*.md")
ONLY_ITS_VERSION_IS_READ = "library.yaml"


def misshapen(data):
    """Still JSON of this version, but with nothing of the type that it should have."""
    try:
        records = [json.loads(line) for line in data.splitlines()]
    except ValueError:
        return None
    return b"".join(json.dumps({**dict.fromkeys(each, 0.5), "v": 1}).encode() + b"\n" for each in records)


HARMS = {
    "truncated": lambda data: data[:-20],
    "garbled": lambda data: data[:10] + b"\xff\x00\xfe" * 4 + data[22:],
    "newer": lambda data: next(iter(newer(data, Random(0))), None),
    "misshapen": misshapen,
}


def jobs_at_work(host):
    """Use each job. Returns those that worked, and all that was said to the person."""
    working = set()
    day.turn(host)
    if "BLOCKED by rule r1" in host.call("terminal", command="terraform destroy").get("error", ""):
        working.add("corrections")
    if "anvils" in str(host.call("engagements_context")):
        working.add("clients")
    assert day.failing_tests(host)["exit_code"] == 1
    if "Contradicted" in (footer := day.reply(host, day.FALSE_CLAIM)):
        working.add("claims")
    with day.working_on(host, "t_1"):
        day.turn(host, session_id="w1")
        if "already answered" in host.call("kanban_block", reason=day.REPEAT).get("error", ""):
            working.add("boards")
            host.fire("on_session_finalize", session_id="w1")
        assert host.call("kanban_block", reason=day.NEW) == {"ok": True}
        assert [block["reason"].split("\n")[0] for block in host.blocks] == [day.REPEAT, day.NEW]
    return working, footer + str(host.blocks)


def restore(store, files):
    """Touches only what differs: a fresh copy of the store would take longer than the jobs do."""
    for path in set(day.stored_files(store)) - files.keys():
        path.unlink()
    for path, data in files.items():
        if not path.exists() or path.read_bytes() != data:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


def each_damaged_file(host, harm):
    day.install(host)
    day.whole_day(host)
    store = day.store_of(host)
    sound = {path: path.read_bytes() for path in day.stored_files(store)}
    assert len(sound) > 20
    for path in sound:
        if (data := HARMS[harm](sound[path])) is not None:
            restore(store, sound | {path: data})
            host.start()
            yield path, data


def may_go_unnamed(path, harm, said):
    is_counted = path.name == "current.jsonl" and "unreadable" in said
    is_harmless = harm != "newer" and path.name == ONLY_ITS_VERSION_IS_READ
    return harm == "misshapen" or is_counted or is_harmless or any(map(path.match, SPARE + SHOWS_NOTHING))


@pytest.mark.parametrize(
    ("chat", "harm"),
    [("0.19", "truncated"), ("newer", "garbled"), ("0.19", "newer"), ("newer", "misshapen")],
    indirect=["chat"],
)
def test_one_damaged_file_is_named_and_stops_no_other_job_and_no_question(chat, harm, caplog):
    store = day.store_of(chat)
    for path, data in each_damaged_file(chat, harm):
        caplog.clear()
        said = day.doctor(chat)
        assert path.name in said or may_go_unnamed(path, harm, said), path
        working, _ = jobs_at_work(chat)
        owner = path.relative_to(store).parts[0]
        assert working | {owner} >= {"boards", "corrections", "claims", "clients"}, path
        assert not [record.message for record in caplog.records if record.exc_info], path
        if harm != "misshapen" and not any(map(path.match, SPARE)):
            assert any(data in each.read_bytes() for each in day.stored_files(store)), path


def test_a_store_that_cannot_be_written_vetoes_nothing_and_guards_still_hold(chat):

    day.set_up(chat)
    with intercepted(freezing(0, 0)):
        working, said = jobs_at_work(chat)
    assert working == {"corrections", "claims", "clients"}
    assert "Rulings were not applied" in said
    assert os.strerror(errno.EROFS) in said


def test_every_file_and_folder_is_private_whatever_the_umask(host):
    usual = os.umask(0)
    try:
        day.whole_day(host)
        store = day.store_of(host)
        for damaged in ("boards/default/rulings.head", "corrections/default/rules.json"):
            (store / damaged).write_text("{")
        assert host.precedent("repair", "--truncate-after", "1").code == 0
        assert host.cli("trust-ladder", "repair").code == 0
    finally:
        os.umask(usual)
    modes = {path: stat.S_IMODE(path.stat().st_mode) for path in (store, *store.rglob("*"))}
    assert len(modes) > 50
    assert {path: oct(mode) for path, mode in modes.items() if mode & 0o077} == {}
