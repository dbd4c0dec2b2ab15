"""One footer for all jobs, and how it gets past streaming."""

import sys
from types import SimpleNamespace

import pytest


def test_a_streamed_terminal_is_shown_one_footer_with_every_jobs_lines(chat, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "cli", SimpleNamespace(CLI_CONFIG={"display": {"streaming": True}}))
    monkeypatch.setattr(sys, "argv", ["hermes"])
    chat.config["claims"] = {"mode": "annotate"}
    chat.slash("/verify ship -- make check")
    chat.fire("pre_llm_call", user_message="Finish it.")
    chat.fire("transform_llm_output", response_text="Done. All tests pass.")
    chat.fire("on_session_finalize")
    shown = capsys.readouterr().err
    assert (shown.count("[upheld]"), "NOT VERIFIED" in shown, "no tests ran" in shown) == (1, True, True)
    assert not shown.startswith("Done.")


@pytest.mark.parametrize(("mode", "held"), [("observe", []), ("annotate", ["transform_llm_output"])])
def test_a_host_that_can_hold_the_stream_is_asked_to_only_for_footers(chat, mode, held):
    holding = []
    chat.register_hook = lambda name, callback, hold_stream=False: hold_stream and holding.append(name)
    chat.config["claims"] = {"mode": mode}
    chat.start()
    assert holding == held
