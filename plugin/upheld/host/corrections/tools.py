"""`trust_ladder_learn` and `trust_ladder_task`. The model can add a rule or a task, and no more."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...corrections.learning import from_model
from ...corrections.overview import covered
from ...corrections.rule import RUNGS, RuleError
from ...corrections.tasks import MAX_SECONDS, Task
from ...storage import StoreError
from ...text import one_line
from . import actions
from .job import Corrections
from .place import shell_folder
from .session import Session


def answer(job: Corrections, tool: str, args: object, session_id: str) -> str:
    session = job.session(session_id, even_if_empty=True)
    try:
        if not session or not session.settings().enabled:
            raise RuleError("corrections are switched off")
        handler = _learn if tool == "trust_ladder_learn" else _task
        result = {"ok": True, **handler(session, args if isinstance(args, Mapping) else {})}
    except (RuleError, StoreError) as error:
        result = {"ok": False, "error": str(error)}
    return json.dumps(result)


def _learn(session: Session, args: Mapping[str, Any]) -> dict[str, Any]:
    rules, notes = from_model(args)
    added = session.store.learn([replace(rule, source="model") for rule in rules], session.id)
    for rule, status in added:
        if not rule.enabled:
            notes.append(f"the user has disabled {rule.id}, and it stays off")
        elif status != "known":
            session.tell(
                f"The agent added {rule.id} ({rule.rung}): {one_line(rule.text, 100)} To undo: /trust"
                f" remove {rule.id}"
            )
    rule, status = added[0]
    shown = {
        "id": rule.id,
        "rung": rule.rung,
        "level": RUNGS[rule.rung],
        "status": status,
        "enabled": rule.enabled,
    }
    return shown | {
        "covers": covered(rule),
        "verified": rule.verified,
        "notes": notes,
        "tell_the_user": f"Recorded as {rule.id}. To undo: /trust remove {rule.id}",
        "also": [each.rule.id for each in added[1:]],
    }


def _task(session: Session, args: Mapping[str, Any]) -> dict[str, Any]:
    hermes, store = session.hermes, session.store
    action, name, verifier = (str(args.get(key) or "").strip() for key in ("action", "task", "verifier"))
    cwd, rules = shell_folder(hermes, session.id), session.rules(store.rulebook.read())
    seconds = str(args.get("timeout") or "").partition(".")[0]
    if seconds and not seconds.isdecimal():
        raise RuleError("`timeout` must be a number of seconds")
    timeout = int(seconds[:9]) if seconds else None
    if action == "list":
        return {"tasks": [_shown(task) for task in store.tasks.all() if task.concerns(session.id, cwd)]}
    if action == "create":
        task = Task("", name, verifier, "model", session_id=session.id, timeout=timeout or MAX_SECONDS)
        return _shown(actions.create_task(hermes, store, rules, task))
    if action != "verify" or not name:
        raise RuleError("`action` must be create, verify or list, and the first two need `task`")
    task = replace(store.tasks.find(name, session.id, cwd), session_id=session.id)
    if verifier and verifier != task.verifier:
        raise RuleError(f"only the user can change the verifier of {task.id}; call verify without one")
    task = actions.verify(hermes, store, rules, task, by_model=True, timeout=timeout)
    return _shown(task) | {
        "passed": task.status == "passed",
        "exit_code": task.last_exit,
        "output": task.last_output,
    }


def _shown(task: Task) -> dict[str, Any]:
    return {
        "id": task.id,
        "task": task.name,
        "verifier": task.verifier,
        "status": task.status,
        "attempts": task.attempts,
    }
