"""`/teach`, `/trust` and `/verify`. Their arguments are prose, so they are never split as a shell would."""

import re

from ...corrections import overview
from ...corrections.matching import RuleSet
from ...corrections.rule import RuleError
from ...corrections.sentences.flags import stray_flag
from ...corrections.store import Store
from ...corrections.tasks import Task
from ...storage import StoreError
from ...text import printable
from ..hermes import Hermes
from . import actions, health, team
from .place import shell_folder
from .session import rules_for

_USAGE = {
    "teach": """\
Usage: /teach CORRECTION [--project [FOLDER]] [--client ID] [--all-profiles]
  /teach never push straight to main               guard: blocks the call
  /teach don't edit .env                           guard
  /teach use pnpm instead of npm                   guard
  /teach *.py must not contain breakpoint()        check: reports a failure after the write
  /teach ask me before running `terraform apply`   review: asks you first
  /teach keep PR descriptions short                reminder: not enforced""",
    "trust": "Usage: /trust [log [N] | test TOOL ARGS | disable ID | enable ID | remove ID | observe |"
    " enforce | repair]",
    "verify": "Usage: /verify NAME -- COMMAND | list | run NAME | drop NAME",
}
_LAST_FLAG = re.compile(
    r"""\s(?:--|—)(project|client|all-profiles$)(?:[ =](?:"([^"]+)"|([^\s"`-][^\s"`]*)))?$"""
)


def reply(hermes: Hermes, command: str, text: str, session_id: str) -> str:
    handler = {"teach": _teach, "trust": _trust, "verify": _verify}[command]
    try:
        return printable(
            handler(hermes, actions.open_store(hermes), text.strip(), session_id) or _USAGE[command]
        )
    except (RuleError, StoreError) as error:
        return printable(f"Not done: {error}")


def _rules(hermes: Hermes, store: Store, session_id: str) -> RuleSet:
    return rules_for(hermes, store.rulebook.read(), session_id)


def _teach(hermes: Hermes, store: Store, text: str, session_id: str) -> str | None:
    flags: dict[str, str] = {}
    while (found := _LAST_FLAG.search(text)) and found[1] not in flags:
        flags[found[1]], text = found[2] or found[3] or ".", text[: found.start()].rstrip()
    if text.lower() in ("", "help") or flags.get("client") == ".":
        return None
    if flag := stray_flag(text, ("--project", "--client", "--all-profiles", "--json")):
        raise RuleError(f"/teach has no flag {flag}. If it is part of the correction, put it in backticks")
    actions.require_person()
    added, notes = actions.teach(
        hermes,
        store,
        text,
        session_id,
        project=flags.get("project"),
        client=flags.get("client"),
        all_profiles="all-profiles" in flags,
    )
    return overview.taught(added, [*notes, *team.unreached(hermes, added)], health.mode(hermes, store))


def _trust(hermes: Hermes, store: Store, text: str, session_id: str) -> str | None:
    words = text.split(None, 2)
    match [word.lower() for word in words[:1]] + words[1:]:
        case [] | ["status" | "list"]:
            return overview.status(store, health.mode(hermes, store), health.last_checked(store))
        case ["log", *count]:
            events = store.ledger.latest(actions.event_count(" ".join(count) or "20"))
            return "\n".join(map(overview.event_line, events)) or "The ledger is empty."
        case ["test", tool, call]:
            return overview.dry_run(
                actions.dry_run(hermes, _rules(hermes, store, session_id), tool, call, session_id)
            )
        case ["disable" | "enable" | "remove" | "rm" | "delete" as verb, rule_id]:
            return actions.manage(store, verb, rule_id)
        case ["observe" | "enforce" as mode]:
            return actions.switch_mode(hermes, store, mode)
        case ["repair"]:
            return actions.repair(hermes, store)
    return None


def _verify(hermes: Hermes, store: Store, text: str, session_id: str) -> str | None:
    verb, _, name = text.partition(" ")
    if verb.lower() in ("", "list") and not name:
        return (
            "\n".join(map(overview.task_line, store.tasks.all())) or f"No verified tasks. {_USAGE['verify']}"
        )
    actions.require_person()
    rules = _rules(hermes, store, session_id)
    if found := re.fullmatch(r"(.+?)\s(?:--|—|–)\s(.+)", text, re.DOTALL):
        verifier = found[2].strip()
        verifier = verifier[1:-1] if re.fullmatch("`[^`]+`", verifier) else verifier
        task = actions.create_task(
            hermes, store, rules, Task("", found[1].strip(), verifier, session_id=session_id)
        )
        return f"This task is not done until its verifier exits 0:\n{overview.task_line(task)}"
    if verb.lower() not in ("run", "drop") or not name:
        return None
    task = store.tasks.find(name.strip(), session_id, shell_folder(hermes, session_id))
    if verb.lower() == "drop":
        store.tasks.drop(task.id)
        return f"{task.id} is dropped."
    task = actions.verify(hermes, store, rules, task, by_model=False)
    return f"{task.id} {task.status} (exit code {task.last_exit}).\n{task.last_output}".rstrip()
