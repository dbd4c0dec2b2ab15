import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from upheld.storage import Chain, StoreError

texts = st.lists(st.text(max_size=20), min_size=1, max_size=4)


def filled(folder, values):
    chain = Chain(Path(folder, "log.jsonl"), 1)
    for number, value in enumerate(values, 1):
        with chain.writing():
            chain.append(chain.read(), {"id": number, "text": value}, number)
    return chain


def stored(chain):
    return [record["text"] for record in chain.read().records]


def test_the_hashes_follow_precedent_logs_recipe(tmp_path):
    chain = Chain(tmp_path / "log.jsonl", 1)
    first = {
        "op": "add",
        "id": "P-1",
        "board": "default",
        "author": "ana",
        "surface": "cli",
        "created_at": "2026-01-01T00:00:00.000000Z",
        "question": "Tabs or spaces?",
        "ruling": "Spaces.",
    } | {"keys": [], "also": [], "source_task": None}
    assert chain.append(chain.read(), first, 1)["h"].startswith("3e5ede543e3e2b1c2112ad19cb649bea")
    assert chain.append(chain.read(), {"id": 2}, 2)["prev"].startswith("cb7708c1f96effad0cef6abd1343c8da")


@given(texts, st.data())
def test_any_changed_byte_is_noticed(values, data):
    with tempfile.TemporaryDirectory() as folder:
        chain = filled(folder, values)
        assert (stored(chain), chain.read().issues) == (values, [])
        content = bytearray(chain.path.read_bytes())
        content[data.draw(st.integers(0, len(content) - 2))] ^= 1
        chain.path.write_bytes(content)
        assert chain.read().issues


@given(texts, st.data())
def test_any_cut_tail_is_noticed(values, data):
    with tempfile.TemporaryDirectory() as folder:
        chain = filled(folder, values)
        content = chain.path.read_bytes()
        chain.path.write_bytes(content[: data.draw(st.integers(0, len(content) - 2))])
        assert "tail was cut" in chain.read().issues[-1].reason


@given(texts, st.data())
def test_an_append_torn_anywhere_loses_nothing_that_was_acknowledged(values, data):
    with tempfile.TemporaryDirectory() as folder:
        chain = filled(folder, values)
        head, size = Path(folder, "log.head").read_bytes(), chain.path.stat().st_size
        chain.append(chain.read(), {"id": 98, "text": "torn"}, 98)
        content = chain.path.read_bytes()
        chain.path.write_bytes(content[: data.draw(st.integers(size, len(content)))])
        Path(folder, "log.head").write_bytes(head)

        chain.append(chain.read(), {"id": 99, "text": "next"}, 99)
        assert not chain.read().issues
        assert stored(chain) in ([*values, "next"], [*values, "torn", "next"])


@pytest.mark.parametrize(
    "saved",
    [lambda b: b.replace(b"\n", b"\r\n"), lambda b: b"\xef\xbb\xbf" + b, bytes.rstrip, lambda b: b + b"\n\n"],
    ids=["crlf", "bom", "no-last-line-feed", "blank-lines"],
)
def test_a_log_saved_by_an_editor_still_reads_and_grows(tmp_path, saved):
    chain = filled(tmp_path, ["a", "b"])
    chain.path.write_bytes(saved(chain.path.read_bytes()))
    chain.append(chain.read(), {"id": 3, "text": "c"}, 3)
    assert (stored(chain), chain.read().issues) == (["a", "b", "c"], [])


def test_a_replaced_log_and_a_garbled_head_are_noticed(tmp_path):
    ours, other = filled(tmp_path / "ours", ["a"]), filled(tmp_path / "other", ["b"])
    ours.path.write_bytes(other.path.read_bytes())
    assert "was replaced" in ours.read().issues[0].reason
    other.path.with_suffix(".head").write_text("{")
    assert "log.head is damaged" in other.read().issues[0].reason


def test_a_newer_format_is_refused_by_name(tmp_path):
    newer = Chain(tmp_path / "log.jsonl", 2)
    newer.append(newer.read(), {"id": 1}, 1)
    with pytest.raises(StoreError, match=r"log.jsonl:1: written by a newer Upheld"):
        Chain(newer.path, 1).read()


def test_a_link_in_the_store_is_not_followed(tmp_path):
    (tmp_path / "elsewhere").write_text("")
    (tmp_path / "log.jsonl").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(StoreError, match="symbolic link"):
        filled(tmp_path, ["a"])
