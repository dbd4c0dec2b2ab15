"""Registration: one callback per hook, because Hermes takes only the first block or rewrite that it is given.

`register` also runs in the dispatcher and in every command, so the jobs are imported on first use.
"""

import logging
import threading
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from .commands import register_commands
from .hermes import Hermes, is_unattended, worker_task

if TYPE_CHECKING:
    from .worker import Worker

logger = logging.getLogger(__name__)

_Params = ParamSpec("_Params")
_Result = TypeVar("_Result")


def _fails_open(hook: Callable[_Params, _Result]) -> Callable[_Params, _Result | None]:
    """Newer hosts block the tool when a hook raises, so no error may leave one."""

    @wraps(hook)
    def guarded(*args: _Params.args, **kwargs: _Params.kwargs) -> _Result | None:
        try:
            return hook(*args, **kwargs)
        except Exception:
            logger.exception("upheld: %s failed and was skipped", hook.__name__)
            return None

    return guarded


class Hooks:
    def __init__(self, hermes: Hermes) -> None:
        self._hermes = hermes
        self._workers: dict[str, Worker] = {}
        self._lock = threading.Lock()

    def _worker(self) -> "Worker | None":
        """The state of this process's card. Keyed by card, since its subagents share it."""
        if not (task_id := worker_task()):
            return None
        from .worker import Worker

        with self._lock:
            if task_id not in self._workers:
                self._workers[task_id] = Worker(self._hermes, task_id)
            return self._workers[task_id]

    @_fails_open
    def pre_llm_call(self, session_id: str = "", platform: str = "", **_: Any) -> dict[str, str] | None:
        worker = self._worker() if platform != "subagent" else None
        prompt = worker and worker.prompt(session_id)
        return {"context": prompt} if prompt else None

    @_fails_open
    def tool_request(
        self, tool_name: str, args: dict[str, Any], tool_call_id: str = "", **_: Any
    ) -> dict[str, Any] | None:
        """The only place where both hosts let a plugin change arguments, so a block is decided here."""
        if tool_name == "kanban_block" and (worker := self._worker()):
            changes = worker.review(args, tool_call_id)
            return {"args": {**args, **changes}} if changes else None
        return None

    @_fails_open
    def pre_tool_call(
        self, tool_name: str, args: dict[str, Any], tool_call_id: str = "", **_: Any
    ) -> dict[str, str] | None:
        refusal = None
        if tool_name == "kanban_block" and (worker := self._worker()):
            refusal = worker.refusal(args, tool_call_id)
        elif is_unattended():
            from .protection import store_refusal

            refusal = store_refusal(self._hermes, tool_name, args)
        return {"action": "block", "message": refusal} if refusal else None

    @_fails_open
    def post_tool_call(self, tool_name: str, args: dict[str, Any], result: object = None, **_: Any) -> None:
        if tool_name.startswith("kanban_") and (worker := self._worker()):
            worker.after_board_call(tool_name, args, result)

    @_fails_open
    def transform_tool_result(
        self, tool_name: str, result: object = None, tool_call_id: str = "", **_: Any
    ) -> str | None:
        worker = self._worker() if tool_name == "kanban_show" else None
        return worker.annotate_card(result, tool_call_id) if worker else None

    def llm_execution(self, request: Any, next_call: Callable[[Any], Any], **call: Any) -> Any:
        response = next_call(request)  # The provider's errors are Hermes's to handle.
        self._remind(request, response, call)
        return response

    @_fails_open
    def _remind(self, request: Any, response: Any, call: dict[str, Any]) -> None:
        if call.get("platform") != "subagent" and (worker := self._worker()):
            worker.remind(request, response, call)

    @_fails_open
    def pre_verify(self, session_id: str = "", attempt: int = 0, **_: Any) -> dict[str, str] | None:
        worker = self._worker() if not attempt else None
        reminder = worker and worker.reminder_after_edits(session_id)
        return {"action": "continue", "message": reminder} if reminder else None

    @_fails_open
    def on_session_finalize(self, platform: str = "", **_: Any) -> None:
        if platform != "subagent" and (worker := self._worker()):
            worker.restore()


def register(ctx: Any) -> None:
    hermes = Hermes(ctx)
    hooks = Hooks(hermes)
    ctx.register_hook("pre_llm_call", hooks.pre_llm_call)
    ctx.register_hook("pre_tool_call", hooks.pre_tool_call)
    ctx.register_hook("post_tool_call", hooks.post_tool_call)
    ctx.register_hook("transform_tool_result", hooks.transform_tool_result)
    ctx.register_hook("pre_verify", hooks.pre_verify)
    ctx.register_hook("on_session_finalize", hooks.on_session_finalize)
    ctx.register_middleware("tool_request", hooks.tool_request)
    ctx.register_middleware("llm_execution", hooks.llm_execution)
    register_commands(ctx, hermes)
