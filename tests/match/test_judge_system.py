import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from upheld.rulings.matching.controls import CONTROLS
from upheld.rulings.matching.judge import cases_in
from upheld_harness.bundled import bundled

KNOWN = {control.request: control.settled_by for control in CONTROLS}
KEY = "a-key-for-this-test"


def careful(messages):
    verdicts = {**KNOWN, "What do we indent with?": "P-1", "Spaces or tabs for Python?": "P-1"}
    return json.dumps({case.number: verdicts.get(case.request) for case in cases_in(messages)})


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            endpoint.seen.append((self.path, self.headers["Authorization"]))
            usage = {"prompt_tokens": 100, "completion_tokens": 10}
            body = {"choices": [{"message": {"content": careful(request["messages"])}}], "usage": usage}
            self.send_response(endpoint.codes.pop(0) if endpoint.codes else 200)
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *args):
            pass

    endpoint = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    endpoint.seen, endpoint.codes = [], []
    url = f"http://127.0.0.1:{endpoint.server_port}/v1"
    endpoint.flags = [
        "--system=judge",
        "--base-url",
        url,
        "--provider-env=KEY",
        "--jobs=1",
        "--out=run",
        "--json",
    ]
    monkeypatch.setenv("KEY", KEY)
    threading.Thread(target=endpoint.serve_forever, args=(0.01,), daemon=True).start()
    yield endpoint
    endpoint.shutdown()
    endpoint.server_close()


def test_calls_are_retried_counted_and_the_key_reaches_no_file(upheld, corpus, server):
    server.codes = [429, 500]
    result = json.loads(upheld("match", corpus, "--model=m", *server.flags).out)
    assert result["results"][0]["recall"]["value"] == 1
    assert result["judge"] == {"calls": 3, "prompt_tokens": 300, "completion_tokens": 30}
    assert server.seen == [("/v1/chat/completions", f"Bearer {KEY}")] * 5
    assert not any(KEY.encode() in path.read_bytes() for path in Path("run").iterdir())


def test_a_second_run_asks_only_what_failed_and_another_model_asks_afresh(upheld, corpus, server):
    server.codes = [402]
    [first] = json.loads(upheld("match", corpus, "--model=m", *server.flags).out)["results"]
    assert (first["statuses"], first["recall"]["value"]) == ({"ok": 3, "excluded": 1}, 1)
    [second] = json.loads(upheld("match", corpus, "--model=m", *server.flags).out)["results"]
    assert (second["statuses"], len(server.seen)) == ({"ok": 4}, 4)
    upheld("match", corpus, "--model=other", *server.flags)
    assert len(server.seen) == 7


def with_replies(upheld, corpus, judge):
    upheld("match", corpus, "--system=judge", "--write-prompts=prompts.jsonl")
    prompts = map(json.loads, Path("prompts.jsonl").read_text().splitlines())
    replies = (json.dumps({"id": prompt["id"], "text": judge(prompt["messages"])}) for prompt in prompts)
    Path("replies.jsonl").write_text("\n".join(replies))
    return replayed(upheld, corpus)


def replayed(upheld, corpus):
    return json.loads(upheld("match", corpus, "--replies=replies.jsonl", "--out=run", "--json").out)[
        "results"
    ]


def test_a_reply_is_used_only_for_the_exact_prompt_that_it_answered(upheld, corpus):
    assert with_replies(upheld, corpus, careful)[1]["recall"]["value"] == 1
    corpus.write_text(corpus.read_text().replace('"Spaces."', '"Tabs."'))
    judged = replayed(upheld, corpus)[1]
    assert (judged["recall"]["value"], judged["statuses"]["error"]) == (0.5, 3)


chance = random.Random(0)


@pytest.mark.parametrize(
    "choose",
    [lambda ids: ids[0], lambda ids: chance.choice([None, chance.choice(ids)])],
    ids=["always-yes", "random"],
)
def test_a_weak_judge_does_no_harm(upheld, choose):
    def weak(messages):
        return json.dumps(
            {case.number: choose([each.id for each in case.rulings]) for case in cases_in(messages)}
        )

    offline, judged = with_replies(upheld, bundled("corpora") / "questions-starter.jsonl", weak)
    assert judged["statuses"] == {"ok": 90}
    assert judged["false_veto_rate"]["value"] <= offline["false_veto_rate"]["value"] + 0.03
