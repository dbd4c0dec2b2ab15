import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from upheld_harness.suites.scenario import exchange
from upheld_harness.suites.scenario.wire import read_reply

TURN = {
    "model": "m",
    "messages": [{"role": "user", "content": "work"}],
    "tools": [{"function": {"name": "a"}}],
}


def appears(path):
    for _ in range(500):
        if path.exists():
            return path
        time.sleep(0.01)
    pytest.fail(f"no {path}")


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(exchange, "_POLL_SECONDS", 0.005)
    monkeypatch.setattr(exchange, "_SETTLE_SECONDS", 0.05)


def test_a_malformed_reply_is_named_and_can_be_written_again(tmp_path):
    with exchange.Exchange("m", tmp_path, 10).conversation("card") as respond, ThreadPoolExecutor() as pool:
        response, folder = pool.submit(respond, TURN), tmp_path / "card.1"
        assert json.loads(appears(folder / "001.request.json").read_text()) == TURN
        (folder / "001.reply.json").write_text('{"contents": "Hello"}')
        assert "contents" in appears(folder / "001.error.txt").read_text()
        calls = [{"name": "a", "arguments": {"n": 1}}, {"name": "a"}]
        (folder / "001.reply.json").write_text(json.dumps({"tool_calls": calls}), encoding="utf-8-sig")
        sent = json.loads(response.result().content)["choices"][0]["message"]["tool_calls"]
    assert [(each["id"], each["function"]["arguments"]) for each in sent] == [
        ("call_1", '{"n": 1}'),
        ("call_2", "{}"),
    ]
    assert (folder / "end").exists()


def test_a_missing_reply_names_its_file_and_no_old_reply_stands_in(tmp_path):
    (tmp_path / "card.side.1").mkdir()
    (tmp_path / "card.side.1" / "001.reply.json").write_text('{"content": "for another request"}')
    with exchange.Exchange("m", tmp_path, 0.05).conversation("card") as respond:
        status, text, _ = read_reply(respond({**TURN, "tools": None}))
    assert (status, "card.side.2/001.reply.json within 0.05 s" in text) == (400, True)
