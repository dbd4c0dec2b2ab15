"""Judges behind a scripted endpoint. This proves the plumbing, and nothing about any model."""

import json
import os
import signal
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from upheld.rulings.matching.controls import CONTROLS
from upheld.rulings.matching.judge import cases_in
from upheld_harness import evaluate, read_run, require

KEY = "a-key-for-this-test"
VERDICTS = {control.request: control.settled_by for control in CONTROLS} | {
    "What do we write the dump as?": "P-1"
}
CALLS = 3
"""The first question is a ruling's own, to the letter."""


def careful(messages):
    return json.dumps({case.number: VERDICTS.get(case.request) for case in cases_in(messages)})


def eager(messages):
    return json.dumps({case.number: case.rulings[0].id for case in cases_in(messages)})


def completion(content, finish="stop"):
    usage = {"prompt_tokens": 100, "completion_tokens": 10}
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": finish}], "usage": usage}


def by_model(request):
    return completion(
        {"eager": eager, "chatty": lambda _: "Well."}.get(request["model"], careful)(request["messages"])
    )


@pytest.fixture
def server(upheld, corpus, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            endpoint.keys.append(self.headers["Authorization"])
            code, body = endpoint.first.pop(0) if endpoint.first else endpoint.answer(request)
            self.send_response(code)
            self.send_header("Retry-After", "0.001")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *args):
            pass

    def match(*flags):
        url = f"http://127.0.0.1:{endpoint.server_port}/v1"
        return upheld("match", corpus, "--system=judge", "--base-url", url, "--jobs=1", "--out=run", *flags)

    endpoint = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    endpoint.keys, endpoint.first, endpoint.answer, endpoint.match = [], [], by_model, match
    monkeypatch.setenv("KEY", KEY)
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another-provider")
    threading.Thread(target=endpoint.serve_forever, args=(0.01,), daemon=True).start()
    yield endpoint
    endpoint.shutdown()
    endpoint.server_close()


def test_calls_are_retried_and_counted(server):
    server.first = [(429, {}), (500, {})]
    result = json.loads(server.match("--model=m", "--provider-env=KEY", "--json").out)
    assert result["results"][0]["recall"]["value"] == 1
    assert result["judge"] == {"calls": CALLS, "prompt_tokens": 100 * CALLS, "completion_tokens": 10 * CALLS}
    assert server.keys == [f"Bearer {KEY}"] * (CALLS + 2)


def test_the_providers_message_is_shown_without_the_key(server):
    server.answer = lambda _: (401, {"error": {"message": f"The key {KEY} has expired."}})
    ran = server.match("--model=m", "--provider-env=KEY")
    assert (ran.code, "HTTP 401: The key [key] has expired." in ran.out) == (1, True)
    assert KEY not in read_run("run").frame.to_csv()


@pytest.mark.parametrize(
    ("first", "said"),
    [
        ((402, {}), "HTTP 402"),
        ((200, {"error": {"message": "overloaded"}}), "overloaded"),
        (completion(None), "is empty"),
        (completion('{"1": nu', "length"), "raise --max-tokens"),
    ],
)
def test_a_failure_is_counted_and_only_it_is_asked_again(server, first, said):
    server.first = [first]
    shown = server.match("--model=m").out
    assert ("judge: m (failed on 1 of 4)" in shown, said in shown) == (True, True)
    [again] = json.loads(server.match("--model=m", "--json").out)["results"]
    assert (again["statuses"], server.keys) == ({"ok": 4}, [None] * (CALLS + 1))


def test_a_reasoning_model_gets_its_own_parameter_and_may_answer_in_parts(server):
    def answer(request):
        if "max_tokens" in request:
            return 400, {"error": {"message": "Unsupported parameter. Use 'max_completion_tokens' instead."}}
        assert request["max_completion_tokens"] == 500
        return completion(
            [{"type": "thinking", "thinking": "{}"}, {"type": "text", "text": careful(request["messages"])}]
        )

    server.answer = answer
    assert server.match("--model=m", "--max-tokens=500", "--min-recall=1").code == 0
    assert len(server.keys) == CALLS + 1


def test_several_models_are_each_named_and_can_be_checked_again(server, upheld):
    ran = server.match("--model=good", "--model=eager", "--model=chatty", "--json")
    good, eager, chatty = json.loads(ran.out)["judges"]
    assert (good["system"], good["usable"], good["prompt_tokens"]) == ("judge@good", CALLS, 100 * CALLS)
    assert (eager["fates"], chatty["fates"]) == ({"failed-control": CALLS}, {"malformed": CALLS})
    assert (ran.code, "FAILED judge@chatty gave no usable reply" in ran.err) == (1, True)
    Path("README.md").write_text("<!-- table: run -->\n")
    assert upheld("report").code == upheld("report", "--check").code == 0
    assert f"judge: chatty (failed on {CALLS} of 4)" in Path("README.md").read_text()


def test_ctrl_c_does_not_wait_for_a_silent_endpoint(server):
    released = threading.Event()

    def answer(_):
        os.kill(os.getpid(), signal.SIGINT)
        server.waited_out = not released.wait(30)
        return 500, {}

    server.answer, server.waited_out, server.handle_error = answer, False, lambda *_: None
    assert (server.match("--model=m").code, server.waited_out) == (130, False)
    released.set()


def replayed(upheld, corpus, **fields):
    if not Path("prompts.jsonl").exists():
        upheld("match", corpus, "--write-prompts=prompts.jsonl")
    prompts = map(json.loads, Path("prompts.jsonl").read_text().splitlines())
    replies = (
        json.dumps({"id": each["id"], "text": careful(each["messages"]), **fields}) for each in prompts
    )
    Path("replies.jsonl").write_text("\n".join(replies))
    return json.loads(upheld("match", corpus, "--replies=replies.jsonl", "--json").out)["results"][1]


def test_a_reply_is_used_only_for_the_exact_prompt_that_it_answered(upheld, corpus):
    assert replayed(upheld, corpus)["recall"]["value"] == 1
    corpus.write_text(corpus.read_text().replace("Parquet.", "CSV."))
    judged = replayed(upheld, corpus)
    assert (judged["recall"]["value"], judged["statuses"]["error"]) == (0.5, CALLS)


def test_a_reply_that_the_plugin_would_not_have_waited_for_does_not_count(upheld, corpus):
    judged = replayed(upheld, corpus, seconds=17)
    assert (judged["recall"]["value"], judged["statuses"]["unusable"]) == (0.5, CALLS)


def test_a_weak_judge_does_no_harm_and_passes_no_gate(corpus):
    run = evaluate(corpus, "offline", judge={"careful": careful, "eager": eager})
    outcomes = run.frame.pivot(index="case_id", columns="system", values="outcome")
    assert list(outcomes["judge@eager"]) == list(outcomes["offline"]) != list(outcomes["judge@careful"])
    require(run, system="judge@careful", min_precision=1)
    with pytest.raises(AssertionError, match="judge@eager on ours: Errors and unusable replies"):
        require(run, min_precision=1)
