import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upheld.storage import Document, Journal, StoreError, file_name, journal, lock, locked


@given(st.dictionaries(st.text(min_size=2), st.text() | st.integers() | st.none(), max_size=4))
def test_a_document_keeps_what_it_is_given(fields):
    with tempfile.TemporaryDirectory() as folder:
        document = Document(Path(folder, "a", "b.json"), 1)
        with document.edit() as stored:
            stored.update(fields)
        assert document.read() == fields


@pytest.mark.parametrize(("content", "cause"), [("{", "damaged"), ("[]", "damaged"), ('{"v":2}', "newer")])
def test_a_document_that_cannot_be_read_is_named_and_kept(tmp_path, content, cause):
    path = tmp_path / "card.json"
    path.write_text(content)
    with pytest.raises(StoreError, match=f"card.json: .*{cause}"), Document(path, 1).edit():
        pass
    assert path.read_text() == content


@given(st.text())
def test_no_key_leaves_its_folder(key):
    assert Path("store", file_name(key)).parent == Path("store")
    assert not file_name(key).startswith(".")


@given(st.lists(st.sampled_from("abc"), max_size=25))
def test_a_journal_keeps_order_and_totals_across_segments(names):
    with tempfile.TemporaryDirectory() as folder, mock.patch.object(journal, "SEGMENT_BYTES", 150):
        log = Journal(Path(folder), 1, lambda record: [record["name"]])
        for name in names:
            log.append({"name": name})
        assert [record["name"] for record in log.records()] == names
        assert log.totals() == Counter(names)
        for checkpoint in Path(folder).glob("*.totals.json"):
            checkpoint.write_text("garbled")
        assert log.totals() == Counter(names)


def test_a_torn_observation_costs_only_itself(tmp_path):
    log = Journal(tmp_path, 1, lambda record: [record["name"]])
    (tmp_path / "current.jsonl").write_text('{"name":"a","v":1}\n{"name":"b"')
    log.append({"name": "c"})
    assert log.totals() == {"a": 1, "c": 1, Journal.INVALID: 1}


def test_a_lock_that_stays_held_is_an_error_not_a_hang(tmp_path, monkeypatch):
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0)
    with (
        locked(tmp_path / "lock"),
        pytest.raises(StoreError, match="held this lock"),
        locked(tmp_path / "lock"),
    ):
        pass
