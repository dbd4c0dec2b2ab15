import os
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from upheld.claims import store
from upheld.claims.claim import Claim, Flag
from upheld.claims.log import FlagLog
from upheld.claims.record import Record, Step
from upheld.claims.store import StoredRecord, first_refusal, records_folder
from upheld.storage import StoreError, journal

_WORDS = st.text('abc \n"é', max_size=20)
_STEPS = st.builds(
    Step,
    st.just("terminal"),
    _WORDS,
    _WORDS,
    st.none() | st.integers(),
    st.booleans(),
    _WORDS,
    st.tuples(_WORDS),
)


@settings(max_examples=20)
@given(
    turns=st.lists(st.lists(_STEPS, min_size=1, max_size=3), min_size=1, max_size=3), key=st.text(max_size=9)
)
def test_a_record_is_read_back_as_it_was_saved(tmp_path_factory, turns, key):
    folder, record = tmp_path_factory.mktemp("store"), Record()
    record.turns = turns
    StoredRecord(folder, key).save(record, ["a line"])
    loaded, untold = StoredRecord(folder, key).load()
    assert (loaded.turns, untold) == (turns, ["a line"])


def test_an_empty_record_and_a_read_create_no_file(tmp_path):
    StoredRecord(tmp_path, "s").save(*StoredRecord(tmp_path, "s").load())
    assert FlagLog(tmp_path).latest(5) == []
    assert list(tmp_path.iterdir()) == []


def test_secrets_and_the_files_that_were_read_stay_off_the_disk(tmp_path, agent):
    agent.runs("deploy --token hunter2hunter2", "API_KEY=abcdef123456")
    agent.calls("read_file", {"content": "my diary"}, path="diary.md")
    StoredRecord(tmp_path, "s").save(agent.record, [])
    path = records_folder(tmp_path) / "s.json"
    assert not any(secret in path.read_text() for secret in ("hunter2", "abcdef", "my diary"))
    assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("text", ["", "[]", '{"v":1,"turns":7}', '{"v":1,"turns":[[{"tool":1}]]}', '{"v":9}'])
def test_a_damaged_or_newer_record_names_its_file(tmp_path, text):
    records_folder(tmp_path).mkdir(parents=True)
    (records_folder(tmp_path) / "s.json").write_text(text)
    with pytest.raises(StoreError, match=r"s\.json: (damaged|written by a newer)"):
        StoredRecord(tmp_path, "s").load()


def test_a_newer_record_is_not_overwritten(tmp_path, agent):
    records_folder(tmp_path).mkdir(parents=True)
    (records_folder(tmp_path) / "s.json").write_text('{"v":9}')
    with pytest.raises(StoreError, match="newer"):
        StoredRecord(tmp_path, "s").save(agent.runs("ls").record, [])


def test_old_and_surplus_records_are_removed(tmp_path, agent, monkeypatch):
    def save(name, days_ago):
        StoredRecord(tmp_path, name).save(agent.record, [])
        os.utime(records_folder(tmp_path) / f"{name}.json", (time.time() - days_ago * 86400,) * 2)
        return sorted(path.stem for path in records_folder(tmp_path).glob("*.json"))

    monkeypatch.setattr(store, "MAX_FILES", 2)
    agent.runs("ls")
    save("a", store.KEEP_DAYS + 1)
    assert save("b", 2) == ["b"]
    save("c", 1)
    assert save("d", 0) == ["c", "d"]


def test_a_card_is_sent_back_once(tmp_path):
    assert [first_refusal(tmp_path, card) for card in ("a", "a", "b")] == [True, False, True]


def test_the_latest_flags_come_from_the_newest_segments_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "SEGMENT_BYTES", 500)
    log = FlagLog(tmp_path)
    log.add([Flag(Claim(f"kind{number}", "words"), "failed") for number in range(30)], "reply")
    log.add([Flag(Claim("tests", "words"), "unseen")], "reply")
    oldest = tmp_path / "claims" / "log" / "000001.jsonl"
    oldest.unlink()
    oldest.mkdir()  # Reading it would raise.
    assert [entry.kind for entry in log.latest(8)] == [f"kind{number}" for number in range(29, 21, -1)]
    assert log.latest(1, with_low=True)[0].label == "unseen"
