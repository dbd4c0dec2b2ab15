"""Counting each ruling's use a piece at a time gives what counting it afresh gives."""

import tempfile
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upheld.rulings.observations import KEPT_VETOES, Observations
from upheld.storage import journal

IDS = ("P-1", "P-2")
observations = st.tuples(
    st.sampled_from(["veto", "relied", "citation"]),
    st.sampled_from(["t_1", "t_2", "t_3"]),
    st.sampled_from(IDS),
)


@pytest.fixture
def small_segments(monkeypatch):
    monkeypatch.setattr(journal, "SEGMENT_BYTES", 400)


@given(st.lists(observations | st.none(), max_size=25))
def test_a_reader_that_keeps_up_counts_each_observation_once(steps):
    with tempfile.TemporaryDirectory() as folder, mock.patch.object(journal, "SEGMENT_BYTES", 500):
        writer, reader = (Observations(Path(folder), "default") for _ in range(2))
        for step in steps:
            if step:
                writer.add(step[0], step[1], [step[2]], veto=False)
            else:
                reader.usage(seconds=0)
        usage = reader.usage()
        for id in IDS:
            assert list(usage.of(id).jobs) == writer.relied_on(id)
            assert usage.of(id).veto_count == sum(step[::2] == ("veto", id) for step in filter(None, steps))


def test_a_long_history_is_counted_over_several_calls(tmp_path, small_segments):
    log = Observations(tmp_path, "default")
    for number in range(30):
        log.add("veto", f"t_{number}", ["P-1"])
    first = log.usage(seconds=0)
    assert not first.complete
    assert 0 < first.of("P-1").veto_count < 30
    use = log.usage().of("P-1")
    assert (use.veto_count, len(use.vetoes), use.vetoes[-1][1]) == (30, KEPT_VETOES, "t_29")


@pytest.mark.parametrize("removed", ["000001.jsonl", "current.jsonl"])
def test_counting_starts_again_when_a_file_is_removed(tmp_path, small_segments, removed):
    log = Observations(tmp_path, "default")
    for number in range(10):
        log.add("relied", f"t_{number}", ["P-1"])
    assert len(log.usage().of("P-1").jobs) == 10
    (tmp_path / removed).unlink()
    log.add("relied", "t_new", ["P-1"])
    assert list(log.usage().of("P-1").jobs) == log.relied_on("P-1")
    assert len(log.relied_on("P-1")) < 11


def test_a_line_that_is_still_being_written_is_counted_when_it_is_whole(tmp_path):
    log = Observations(tmp_path, "default")
    log.add("veto", "t_1", ["P-1"])
    line = (tmp_path / "current.jsonl").read_bytes()
    counts = []
    for content in (line[:40], line[:-1], line, line + b"garbled veto\n" + line):
        (tmp_path / "current.jsonl").write_bytes(content)
        counts.append(log.usage().of("P-1").veto_count)
    assert counts == [0, 1, 1, 2]


def test_a_journal_can_be_read_from_its_end(tmp_path, small_segments):
    log = journal.Journal(tmp_path, 1, lambda record: [])
    for number in range(60):
        log.append({"number": number})
    assert [record["number"] for record in log.newest()] == list(range(59, -1, -1))
