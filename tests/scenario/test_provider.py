"""The loopback provider, the scripted worker behind it, and the relay to another provider."""

import json
from dataclasses import replace

import httpx
import pytest

from upheld.rulings import Ruling
from upheld.rulings.matching import Candidate, Match, consult_judge
from upheld_harness.errors import InputError
from upheld_harness.suites.scenario import Options
from upheld_harness.suites.scenario.format import Judge, Move
from upheld_harness.suites.scenario.judging import judge_reply
from upheld_harness.suites.scenario.provider import Provider
from upheld_harness.suites.scenario.relay import relay_for
from upheld_harness.suites.scenario.script import ScriptedWorker
from upheld_harness.suites.scenario.wire import Response, error_response, read_reply, reply_response

KEY = "made-up-key-for-this-test"


def turn(prompt="work", result=None, tool="kanban_block"):
    messages = [{"role": "system", "content": "SYSTEM PROMPT"}, {"role": "user", "content": prompt}]
    if result is not None:
        call = {"id": "c", "function": {"name": tool, "arguments": "{}"}}
        messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": "c", "content": json.dumps(result)})
    return {"messages": messages, "tools": [{"function": {"name": "SCHEMA"}}], "stream": True}


def worker(*moves, **variables):
    return ScriptedWorker([Move.model_validate(move) for move in moves], variables)


def said(script, request):
    return read_reply(script(request))[1]


@pytest.fixture(scope="module")
def client():
    with httpx.Client(trust_env=False) as client:
        yield client


def post(client, provider, request, key=None):
    headers = {"Authorization": f"Bearer {key or provider.key}"}
    return client.post(f"{provider.url}/chat/completions", json=request, headers=headers)


@pytest.mark.parametrize(("prompt", "reply"), [("Why (a)? blue", "saw blue"), ("Why a blue", "nothing")])
def test_the_worker_follows_what_its_prompt_holds(prompt, reply):
    choice = {
        "when": {"prompt": r"{{q}} (?P<x>\w+)"},
        "then": [{"say": "saw {{x}}"}],
        "else": [{"say": "nothing"}],
    }
    assert said(worker(choice, q="Why (a)?"), turn(prompt)) == reply


def test_a_condition_reads_the_latest_result_without_json_escapes():
    script = worker(
        {"call": "kanban_block"}, {"when": {"result": 'use "(?P<x>.+)"'}, "then": [{"say": "{{x}}"}]}
    )
    assert b'"name": "kanban_block"' in script(turn()).content
    assert said(script, turn(result={"error": 'use "γάλα"'})) == "γάλα"


@pytest.mark.parametrize(("result", "goes_on"), [({"ok": True}, False), ({"error": "refused"}, True)])
def test_the_worker_stops_once_its_block_goes_through(result, goes_on):
    assert (said(worker({"say": "more"}), turn(result=result)) == "more") is goes_on


@pytest.mark.parametrize(
    ("judge", "outcome"),
    [(None, "suggest"), (Judge(settles="P-7"), "veto"), (Judge(reply="P-7!"), "suggest")],
)
def test_the_plugin_s_judge_hears_the_scripted_answer(judge, outcome):
    ruling = Ruling("P-7", "Which ink?", "Black.")
    related = Match("suggest", (Candidate(ruling, 0.5),))
    heard = consult_judge(lambda messages: judge_reply(judge, messages), "What colour?", related, [ruling])
    assert heard.outcome == outcome


def test_the_provider_streams_turns_and_records_no_system_prompt(client):
    with Provider() as provider:
        record = provider.serve(worker({"say": "hello"}))
        streamed = post(client, provider, turn())
        side = post(client, provider, {"messages": [{"role": "user", "content": "aside"}]})
        assert client.get(f"{provider.url}/models").status_code == 404
        assert post(client, provider, turn(), key="wrong").status_code == 401
        assert post(client, provider, {"messages": 3}).status_code == 400
    assert streamed.text.endswith("data: [DONE]\n\n")
    assert side.json()["object"] == "chat.completion"
    assert [(m.role, m.text) for m in record.messages] == [("user", "work"), ("assistant", "hello")]
    assert [request.kind for request in record.requests] == ["turn", "side"]


@pytest.mark.parametrize(
    ("content", "status"),
    [
        ('data: {"error": {"code": 429}}\n\ndata: [DONE]\n\n', 429),
        ('{"error": "no credit"}', 502),
        ("<html>Sign in</html>", 502),
        ('data: {"choices": [{"delta": {"content": "cut"}}]}\n\n', 502),
        (': wait\r\n\r\ndata: {"choices": [{"delta": {}, "finish_reason": "stop"}]}\r\n\r\n', 200),
    ],
)
def test_an_error_inside_a_200_is_an_error(content, status):
    assert read_reply(Response(200, content.encode()))[0] == status


def test_the_relay_sends_the_named_key_and_hides_it_when_it_is_quoted_back(monkeypatch):
    monkeypatch.setenv("SOME_KEY", KEY)
    with Provider(KEY) as upstream:
        upstream.serve(lambda _: error_response(402, f"{KEY} has no credit"))
        relay = relay_for(Options(model="m", base_url=f"{upstream.url}/", provider_env="SOME_KEY"))
        response = relay(turn())
    assert response.status == 402
    assert b"<key> has no credit" in response.content
    assert KEY not in repr(relay)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"provider": "openrouter"}, "needs --model"),
        ({"provider": "openrouter", "model": "m"}, "needs --provider-env"),
        ({"provider": "unheard-of", "model": "m"}, "give --base-url"),
        ({"model": "m", "base_url": "127.0.0.1/v1"}, "http or https"),
        ({"model": "m", "base_url": f"http://me:{KEY}@127.0.0.1/v1"}, "no password"),
        (
            {"model": "m", "base_url": "http://127.0.0.1/v1", "provider_env": "UNSET_KEY"},
            "UNSET_KEY is not set",
        ),
        ({"model": "m", "base_url": "http://127.0.0.1/v1", "provider_env": KEY}, "name of a variable"),
    ],
)
def test_incomplete_provider_flags_are_refused_without_echoing_a_key(options, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        relay_for(Options(**options))
    assert KEY not in str(refusal.value)


@pytest.mark.parametrize(
    ("properties", "args"),
    [
        ({"name": {}}, {"name": "engagements_find", "arguments": {"query": "a"}}),
        ({"calls": {}}, {"calls": [{"name": "engagements_find", "arguments": {"query": "a"}}]}),
    ],
    ids=["0.19", "newer"],
)
def test_a_hidden_tool_is_called_through_the_hosts_bridge(properties, args):
    bridge = {"function": {"name": "tool_call", "parameters": {"properties": properties}}}
    script = worker({"call": "engagements_find", "args": {"query": "a"}})
    message = script({**turn(), "tools": [bridge], "stream": False}).content
    [call] = json.loads(message)["choices"][0]["message"]["tool_calls"]
    assert (call["function"]["name"], json.loads(call["function"]["arguments"])) == ("tool_call", args)


def relayed(respond, *requests, **options):
    with Provider(KEY) as upstream:
        upstream.serve(respond)
        relay = replace(relay_for(Options(model="m", base_url=upstream.url, **options)), key=KEY)
        return [relay(request) for request in requests]


@pytest.mark.parametrize(("cap", "sent"), [(None, {}), (900, {"max_completion_tokens": 900})])
def test_the_relay_learns_what_a_reasoning_model_refuses(cap, sent):
    seen = []

    def reasoning_model(request):
        seen.append({name: value for name, value in request.items() if name not in turn()})
        if "max_tokens" in request:
            return error_response(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
        if "temperature" in request:
            return error_response(400, "'temperature' does not support 0.3 with this model.")
        return reply_response(request, "Hello")

    request = {**turn(), "max_tokens": 65536, "temperature": 0.3}
    assert [each.status for each in relayed(reasoning_model, request, request, max_tokens=cap)] == [200, 200]
    assert seen[-2:] == [sent, sent]
    assert len(seen) == (4 if cap else 3)


@pytest.mark.parametrize("stream", [True, False])
def test_content_in_parts_reaches_hermes_as_text(stream):
    parts = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Hel"}, {"text": "lo"}]
    [response] = relayed(lambda request: reply_response(request, parts), {**turn(), "stream": stream})
    assert b'"content": "Hello"' in response.content


@pytest.mark.parametrize(
    ("content", "ending", "flaw"),
    [("Hal", "length", "cut off"), (None, "stop", "empty"), ("Hi", "stop", None)],
)
def test_a_useless_reply_is_told_from_an_answer(content, ending, flaw):
    reply = {"choices": [{"message": {"content": content}, "finish_reason": ending}]}
    assert read_reply(Response(200, json.dumps(reply).encode())).flaw == flaw
