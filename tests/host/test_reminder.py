from types import SimpleNamespace

import pytest

CHAT_TOOLS = [{"type": "function", "function": {"name": "kanban_show"}}]


def chat_reply(**fields):
    message = SimpleNamespace(content="Understood.", tool_calls=None, **fields)
    return SimpleNamespace(choices=[SimpleNamespace(message=message, finish_reason="stop")])


def answer(worker, response, request=None, **call):
    call = {"api_mode": "chat_completions", "provider": "custom", "model": "m", **call}
    return worker.fire(
        "llm_execution", request=request or {"tools": CHAT_TOOLS}, next_call=lambda _: response, **call
    )


@pytest.fixture
def vetoed(worker):
    worker.fire("pre_llm_call")
    assert "error" in worker.call("kanban_block", reason="Parquet or CSV for the export?")
    return worker


def test_a_plain_reply_after_a_veto_is_reminded_once(vetoed):
    [call] = answer(vetoed, chat_reply()).choices[0].message.tool_calls
    assert "Follow P-1" in vetoed.call(call.function.name, call.id)["upheld_reminder"]
    assert answer(vetoed, chat_reply()).choices[0].message.tool_calls is None


def test_an_anthropic_reply_is_reminded_unless_it_thinks(vetoed):
    def reply():
        return SimpleNamespace(
            stop_reason="end_turn", content=[SimpleNamespace(type="text", text="Understood.")]
        )

    request = {"tools": [{"name": "kanban_show"}]}
    thinking = {**request, "thinking": {"type": "adaptive"}}
    assert answer(vetoed, reply(), thinking, api_mode="anthropic_messages").stop_reason == "end_turn"
    assert answer(vetoed, reply(), request, api_mode="anthropic_messages").content[-1].name == "kanban_show"


@pytest.mark.parametrize(
    ("fields", "call"),
    [
        ({}, {"api_mode": "codex_responses"}),
        ({}, {"model": "google/gemini-3-pro"}),
        ({}, {"platform": "subagent"}),
        ({"reasoning_content": "hmm"}, {}),
    ],
)
def test_a_response_that_a_provider_may_have_signed_is_left_alone(vetoed, fields, call):
    assert answer(vetoed, chat_reply(**fields), **call) == chat_reply(**fields)
    vetoed.fire("on_session_finalize")
    assert vetoed.card["status"] == "blocked"


def test_the_reminder_can_be_switched_off(vetoed):
    vetoed.settings = {"remind": False}
    assert answer(vetoed, chat_reply()) == chat_reply()


def test_a_response_of_an_unknown_shape_is_returned_as_it_is(vetoed):
    assert answer(vetoed, "text") == "text"


def test_after_edits_the_turn_is_continued_once(vetoed):
    assert vetoed.fire("pre_verify", attempt=0)["action"] == "continue"
    assert vetoed.fire("pre_verify", attempt=1) is None
    assert vetoed.fire("pre_verify", attempt=0, session_id="a-subagent") is None
