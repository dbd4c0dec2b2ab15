"""What the commands and tools do. Each raises RuleError or StoreError with a message for its caller."""

import json
import re
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...corrections.learning import Lesson, from_sentence
from ...corrections.matching import Action, RuleSet, Verdict
from ...corrections.rule import RuleError
from ...corrections.rulebook import Added, is_shared
from ...corrections.settings import Settings
from ...corrections.store import Store
from ...corrections.tasks import MAX_SECONDS, Task
from ...storage import StoreError
from ..hermes import Hermes, is_unattended
from ..job import Call
from ..profiles import profile_owners, profiles, settle
from ..protection import Protection
from .place import place, repository, shell_folder
from .team import store_of

_MODEL_SECONDS = 60
_THIS_PROJECT = re.compile(
    r"\b(?:in|for|on) this (?:repo|repository|project|codebase|monorepo)\b", re.IGNORECASE
)


def open_store(hermes: Hermes) -> Store:
    settle(profile_owners(hermes))
    return store_of(hermes, hermes.profile())


def require_person() -> None:
    if is_unattended():
        raise RuleError("a worker cannot change rules or tasks this way; ask the person through the board")


def client_named(hermes: Hermes, name: str | None) -> str:
    if not name:
        return ""
    from ..clients.binding import client_id

    try:
        return client_id(hermes, name)
    except ValueError as error:
        raise RuleError(str(error)) from None


def teach(
    hermes: Hermes,
    store: Store,
    text: str,
    session_id: str = "",
    *,
    project: str | None = None,
    client: str | None = None,
    source: str = "teach",
    all_profiles: bool = False,
) -> tuple[list[Added], list[str]]:
    """A `project` of "." is the repository around the session's folder. So is "in this repo" in the text."""
    cwd = Path(shell_folder(hermes, session_id) or Path.home())
    if project in (None, "."):
        root = repository(cwd) if project or _THIS_PROJECT.search(text) else None
        folder = root or (cwd if project else None)
    elif not (folder := cwd / Path(project).expanduser()).is_dir():
        raise RuleError(f"{folder} is not a folder")
    where, whose = str(folder.resolve()) if folder else "", client_named(hermes, client)
    rules, notes = _lesson(hermes, store, text) if source == "teach" else from_sentence(text)
    scoped = [replace(rule, project=where, client=whose, source=source) for rule in rules]
    return store.learn(scoped, session_id, all_profiles=all_profiles), notes


def _lesson(hermes: Hermes, store: Store, text: str) -> Lesson:
    from ...corrections.proposals import lesson_for

    # A model words the same matcher differently each time, which would add a second rule.
    sentence = " ".join(text.split())
    if known := [rule for rule in store.rulebook.read().rules if rule.stops and rule.text == sentence]:
        return Lesson([replace(rule, id="", created="", enabled=True, catches=0) for rule in known], [])
    settings = Settings.parse(hermes.settings("corrections"))
    may_ask = settings.ask_model and "ask_model" not in settings.invalid and hermes.has_model()
    return lesson_for(text, partial(hermes.ask_model, seconds=_MODEL_SECONDS) if may_ask else None)


def manage(store: Store, verb: str, rule_id: str) -> str:
    require_person()
    rule_id = f"r{rule_id}" if rule_id.isdecimal() else rule_id.lower()
    where = " in all profiles" if is_shared(rule_id) else ""
    if verb in ("enable", "disable"):
        store.set_enabled(rule_id, verb == "enable")
        return f"{rule_id} is {verb}d{where}."
    store.remove(rule_id)
    return f"{rule_id} is removed{where}."


def switch_mode(hermes: Hermes, store: Store, mode: str) -> str:
    require_person()
    store.rulebook.set_mode(mode, Settings.parse(hermes.settings("corrections")).mode)
    store.ledger.record(f"mode_{mode}")
    return "Observing: catches are logged, and nothing is stopped." if mode == "observe" else "Enforcing."


def repair(hermes: Hermes, store: Store) -> str:
    """Of every profile, since a message about one is often read in another."""
    require_person()
    moved = store.repair()
    for name in sorted(profiles(hermes).keys() - {hermes.profile()}):
        with suppress(StoreError):  # Such as a newer format, which is not this profile's trouble.
            moved += store_of(hermes, name).repair()
    kept = [f"Kept the damaged file as {path}" for path in moved] or ["No file is damaged."]
    return "\n".join([*kept, f"Rules loaded: {len(store.rulebook.read().rules)}."])


def event_count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and int(text)):
        raise RuleError(f"the count must be a whole number above 0, not {text!r}")
    return int(text)


def dry_run(hermes: Hermes, rules: RuleSet, tool: str, call: str, session_id: str = "") -> Verdict:
    """`call` is a JSON object of arguments, or the tool's main argument."""
    if len(call) > 1 and call[0] == call[-1] in "'\"" and call[0] not in call[1:-1]:
        call = call[1:-1]
    if re.match(r'\{\s*["}]', call):
        try:
            args = json.loads(call)
        except (ValueError, RecursionError) as error:
            raise RuleError(f"the arguments are not valid JSON: {error}") from None
    else:
        args = {{"terminal": "command", "execute_code": "code"}.get(tool, "path"): call}
    return rules.judge(Action(tool, args, place(hermes, session_id)))


def create_task(hermes: Hermes, store: Store, rules: RuleSet, task: Task) -> Task:
    folder = shell_folder(hermes, task.session_id) or ""
    task = replace(task, folder=folder, project=folder and str(repository(Path(folder)) or folder))
    _check_verifier(hermes, store, rules, task, by_model=task.source == "model")
    return store.tasks.create(task)


def verify(
    hermes: Hermes, store: Store, rules: RuleSet, task: Task, *, by_model: bool, timeout: int | None = None
) -> Task:
    """Run the task's verifier, and return the task as that leaves it."""
    _check_verifier(hermes, store, rules, task, by_model=by_model)
    begun, started = store.tasks.begin(task), time.monotonic()
    seconds = min(max(timeout or task.timeout, 1), MAX_SECONDS)
    result = hermes.call("terminal", command=task.verifier, timeout=seconds, workdir=task.folder or None)
    code = result.get("exit_code") if type(result.get("exit_code")) is int else None
    finished = store.tasks.finish(
        begun, code, "\n".join(str(result[key]) for key in ("output", "error") if result.get(key))
    )
    outcome = "stale" if not finished else "pass" if finished.status == "passed" else "fail"
    store.ledger.record(
        f"verify_{outcome}", task=task.id, exit_code=code, seconds=round(time.monotonic() - started, 2)
    )
    if not finished:
        raise RuleError(
            f"the task {task.id} or its files changed while the verifier ran, so the run does not count"
        )
    return finished


def _check_verifier(hermes: Hermes, store: Store, rules: RuleSet, task: Task, *, by_model: bool) -> None:
    """No hook sees a call that a plugin makes, so the verifier meets the guards and the protection here."""
    args = {"command": task.verifier, "workdir": task.folder}
    why = None
    if store.rulebook.read().mode(Settings.parse(hermes.settings("corrections")).mode) == "enforce":
        hits = rules.before(Action("terminal", args, place(hermes, task.session_id))).hits
        # A person who types `/verify run` has given the approval that a review asks for.
        if hits := [hit for hit in hits if by_model or hit.rule.rung == "guard"]:
            why = f"it breaks rule {hits[0].rule.id} ({hits[0].rule.text})"
    if (
        not why
        and by_model
        and (stop := Protection(hermes).stop(Call(task.session_id, "", "terminal", args), always=True))
    ):
        why = stop.message
    if why:
        store.ledger.record("verify_refused", task=task.id or task.name, evidence=task.verifier)
        raise RuleError(f"the verifier is refused: {why}")
