"""One callback per hook, because Hermes takes only the first block, approval or reply that it is given."""

import json
import logging
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from ..text import MARK
from .job import Call, Job, Stop, Turn
from .managed import ManagedRun

logger = logging.getLogger(__name__)

# Each with the features that need it, for `doctor`.
HOOKS = {
    "on_session_end": "restoring a managed worker's vetoed question",
    "on_session_finalize": "restoring a vetoed question",
    "post_tool_call": "checking claims, and recording hand-offs",
    "pre_llm_call": "telling the model of rulings, rules and clients",
    "pre_tool_call": "vetoes, guards and store protection",
    "pre_verify": "keeping a turn going while a task is unverified",
    "transform_llm_output": "flags under a reply",
    "transform_tool_result": "reminders and failed checks",
}
MIDDLEWARE = {
    "llm_execution": "reminding a vetoed worker",
    "tool_request": "vetoes, and every note on a card",
}

OWN_TOOL = r"\b(?:trust_ladder|engagements)_[a-z]"
# Newer hosts hide a plugin's tools by default, and 0.19 does when there are many. A direct call then fails.
_HOW_TO_REACH = (
    "If a tool named above is not in your tool list, get its arguments from tool_describe and run it"
    " through tool_call."
)

_Answer = TypeVar("_Answer")


class Hooks:
    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = jobs
        self._managed_run = ManagedRun(self._end)

    def _ask(self, question: Callable[[Job], _Answer | None], kind: type = object) -> list[_Answer]:
        """Newer hosts block the tool when a hook raises, so no job's error or odd answer may leave here."""
        answers = []
        for job in self._jobs:
            try:
                if answer := question(job):
                    if not isinstance(answer, kind):
                        raise TypeError(f"it returned {type(answer).__name__}, not {kind.__name__}")
                    answers.append(answer)
            except Exception as error:
                _log(job, error)
        return answers

    def pre_llm_call(self, **given: Any) -> dict[str, str] | None:
        turn = Turn(
            str(given.get("session_id") or ""),
            str(given.get("platform") or ""),
            _text(given.get("user_message")),
            given.get("conversation_history") or (),
        )
        self._managed_run.turn_began(turn.session_id, turn.platform)
        parts = self._ask(lambda job: job.context(turn), str)
        return {"context": _for_model(parts)} if parts else None

    def tool_request(self, **given: Any) -> dict[str, Any] | None:
        """The only place where both hosts let a plugin change arguments."""
        call = _call(given)
        args = dict(call.args)
        call = call._replace(args=args)
        self._ask(lambda job: args.update(job.rewrite(call) or ()))
        return {"args": args} if args != _call(given).args else None

    def pre_tool_call(self, **given: Any) -> dict[str, str] | None:
        call = _call(given)
        stops = self._ask(lambda job: job.stop(call), Stop)
        if refusals := [stop.message for stop in stops if not stop.approval_key]:
            return {"action": "block", "message": _for_model(refusals)}
        if stops:
            return {"action": "approve", "message": stops[0].message, "rule_key": str(stops[0].approval_key)}
        return None

    def post_tool_call(self, result: object = None, status: object = None, **given: Any) -> None:
        call = _call(given)
        self._ask(lambda job: job.after(call, result, stopped=status == "blocked"))

    def transform_tool_result(self, result: object = None, **given: Any) -> str | None:
        call = _call(given)
        answers = self._ask(lambda job: job.notes(call, result), Mapping)
        notes = {name: text for each in answers for name, text in each.items()}
        return _with_notes(result, notes) if notes and isinstance(result, str) else None

    def llm_execution(self, request: Any, next_call: Callable[[Any], Any], **call: Any) -> Any:
        response = next_call(request)  # The provider's errors are Hermes's to handle.
        self._ask(lambda job: job.after_model(request, response, call))
        return response

    def pre_verify(self, attempt: int = 0, **given: Any) -> dict[str, str] | None:
        session_id, reply = str(given.get("session_id") or ""), _text(given.get("final_response"))
        reasons = [] if attempt else self._ask(lambda job: job.keep_going(session_id, reply), str)
        return {"action": "continue", "message": _for_model(reasons)} if reasons else None

    def transform_llm_output(self, response_text: object = None, **given: Any) -> str | None:
        session_id, platform = str(given.get("session_id") or ""), str(given.get("platform") or "")
        reply = _text(response_text)
        answers = self._ask(lambda job: list(job.footer(session_id, platform, reply) or ()))
        lines = [f"- {line}" for each in answers for line in each]
        return "\n".join([reply.rstrip(), "", MARK, *lines]) if lines else None

    def on_session_end(self, failed: object = False, interrupted: object = False, **given: Any) -> None:
        """Despite its name, this follows every turn."""
        platform = str(given.get("platform") or "")
        self._managed_run.turn_ended(platform, failed=bool(failed), interrupted=bool(interrupted))

    def on_session_finalize(self, **given: Any) -> None:
        self._end(str(given.get("session_id") or ""), str(given.get("platform") or ""))

    def _end(self, session_id: str, platform: str) -> None:
        self._ask(lambda job: job.end(session_id, platform))


def _for_model(parts: Sequence[str]) -> str:
    text = "\n\n".join(parts)
    return f"{text}\n{_HOW_TO_REACH}" if re.search(OWN_TOOL, text) else text


def _log(job: Job, error: Exception) -> None:
    from ..storage import StoreError  # Not at the top, since most processes never open a store.

    if isinstance(error, StoreError):  # It names the file and the cause; a traceback would bury that.
        logger.warning("upheld: %s", error)
    else:
        logger.error("upheld: %s failed and was skipped", type(job).__name__, exc_info=error)


def _call(given: Mapping[str, Any]) -> Call:
    args = given.get("args")
    return Call(
        str(given.get("session_id") or ""),
        str(given.get("tool_call_id") or ""),
        str(given.get("tool_name") or ""),
        args if isinstance(args, dict) else {},
    )


def _text(message: object) -> str:
    """A message with pictures is a list of parts."""
    if isinstance(message, list):
        return "\n".join(_text(part.get("text") if isinstance(part, dict) else part) for part in message)
    return message if isinstance(message, str) else ""


def _with_notes(result: str, notes: Mapping[str, str]) -> str:
    """Inside the JSON where there is any: Hermes misses an edit whose result has text after it."""
    body = result.lstrip()
    if not body.startswith('{"'):
        return "\n\n".join([result, *notes.values()])
    return f"{json.dumps(notes, ensure_ascii=False)[:-1]}, {body[1:]}"
