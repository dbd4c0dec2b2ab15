"""Verified tasks: a task is done only while its verifier's last run passed and nothing has changed since."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

from ..storage import Document, StoreError, locked, now
from .ledger import masked
from .paths import is_inside
from .rule import RuleError
from .rulebook import checked_fields, is_damaged, set_aside

FORMAT = 1
MAX_SECONDS = 600
MAX_OUTPUT = 1500
MAX_NAME = 100
MAX_VERIFIER = 2000

_ID = r'"(?:t|next_id": ?)(\d{1,9})'
_DONE = (
    r"(?i)\b(?:done|finished|completed?|fixed|resolved|implemented|all set|ready|works now|now works"
    r"|good to go|shipped|pass(?:es|ed|ing)?|green|verified)\b"
)
_HEDGE = (
    r"(?i)\b(?:not|never|no longer|cannot|unable|once|when|until|before|after|if|will|almost|nearly|partly"
    r"|partially|to be|to get|far from)\b|n['’]t\b|'ll\b"
)


@dataclass(frozen=True)
class Task:
    id: str
    name: str
    verifier: str
    source: str = "user"
    """`user` or `model`."""
    folder: str = ""
    """Where the verifier runs."""
    project: str = ""
    """The sessions that work in this folder are held to the task. Empty means every session."""
    session_id: str = ""
    timeout: int = MAX_SECONDS
    status: str = "open"
    """`open`, `passed` or `failed`."""
    attempts: int = 0
    revision: int = 0
    """Raised by a new verifier or an edit. A run counts only for the revision at which it began."""
    watched: bool = False
    """A run has begun at this revision, so the next edit must be noted."""
    created: str = ""
    last_run: str = ""
    last_exit: int | None = None
    last_output: str = ""

    def concerns(self, session_id: str, cwd: str | None) -> bool:
        here = not self.project or (cwd is not None and is_inside(cwd, self.project))
        return here or bool(session_id and session_id == self.session_id)


def says_done(reply: str) -> bool:
    """Whether a reply presents the work as finished. "Not done" and "once it is done" do not."""
    for clause in re.split(r"(?<=[.!?;:\n])|, but ", reply[-20_000:]):
        found = re.search(_DONE, clause)
        if found and not clause.rstrip().endswith("?") and not re.search(_HEDGE, clause[: found.start()]):
            return True
    return False


class Tasks:
    def __init__(self, folder: Path) -> None:
        self._file = Document(folder / "tasks.json", FORMAT)

    def exist(self) -> bool:
        return os.access(self._file.path, os.F_OK)

    def all(self) -> list[Task]:
        """Raises StoreError if the file is damaged."""
        return [self._task(entry) for entry in checked_fields(self._file, "tasks").get("tasks", ())]

    def find(self, key: str, session_id: str, cwd: str | None) -> Task:
        """By id, or by name: the newest that concerns this session, else the newest."""
        named = [task for task in self.all() if key.casefold() in (task.id, task.name.casefold())]
        if not named:
            raise RuleError(f"there is no task {key}")
        return ([task for task in named if task.concerns(session_id, cwd)] or named)[-1]

    def create(self, task: Task) -> Task:
        """Add a task. Only the user can give an existing one another verifier.

        A task that brings its own id, such as `t7`, keeps it if that has never been given out.
        """
        if not (0 < len(task.name) <= MAX_NAME and 0 < len(task.verifier) <= MAX_VERIFIER):
            raise RuleError(
                f"a task needs a name of at most {MAX_NAME} characters and a verifier of at most"
                f" {MAX_VERIFIER}"
            )
        task = replace(task, timeout=min(max(task.timeout, 1), MAX_SECONDS))
        with self._editing() as (tasks, counter):
            for at, old in enumerate(tasks):
                if task.name.casefold() not in (old.id, old.name.casefold()):
                    continue
                if not old.concerns(task.session_id, task.folder):
                    continue
                if old.verifier != task.verifier and task.source == "model":
                    raise RuleError(
                        f"the task {old.id} already has a verifier, which only the user can change"
                    )
                if old.verifier != task.verifier:
                    tasks[at] = replace(
                        _reopened(old), verifier=task.verifier, source=task.source, last_exit=None
                    )
                return tasks[at]
            number = max(counter[0], int(task.id[1:]) if task.id[1:].isdecimal() else 0)
            counter[0] = number + 1
            tasks.append(replace(task, id=f"t{number}", created=task.created or now()))
            return tasks[-1]

    def drop(self, task_id: str) -> None:
        with self._editing() as (tasks, _):
            tasks[:] = [task for task in tasks if task.id != task_id]

    def begin(self, task: Task) -> Task:
        """Note that the task's verifier is about to run. Give what this returns to `finish`."""
        with self._editing() as (tasks, _):
            for at, old in enumerate(tasks):
                if (old.id, old.verifier) == (task.id, task.verifier):
                    tasks[at] = replace(old, watched=True, session_id=task.session_id or old.session_id)
                    return tasks[at]
        raise RuleError(f"the task {task.id} has just been changed; try again")

    def finish(self, begun: Task, exit_code: int | None, output: str) -> Task | None:
        """None if the run is stale: the task was dropped, got another verifier, or saw an edit meanwhile."""
        with self._editing() as (tasks, _):
            for at, old in enumerate(tasks):
                if (old.id, old.revision) == (begun.id, begun.revision):
                    tasks[at] = replace(
                        old,
                        status="passed" if exit_code == 0 else "failed",
                        attempts=old.attempts + 1,
                        last_run=now(),
                        last_exit=exit_code,
                        last_output=masked(output[-4 * MAX_OUTPUT :])[-MAX_OUTPUT:],
                    )
                    return tasks[at]
        return None

    def note_edits(self, paths: Sequence[str], session_id: str = "") -> list[Task]:
        """Reopen the tasks that an edit of these absolute paths concerns. Returns those that had passed."""

        def affected(task: Task) -> bool:
            is_watched = task.watched or task.status == "passed"
            return is_watched and any(task.concerns(session_id, path) for path in paths)

        if not any(map(affected, self.all())):
            return []
        with self._editing() as (tasks, _):
            passed = [task for task in tasks if affected(task) and task.status == "passed"]
            tasks[:] = [_reopened(task) if affected(task) else task for task in tasks]
        return passed

    def repair(self) -> Path | None:
        """Set a damaged file aside, and start again after the highest id that it shows."""
        with locked(self._file.path.with_name(".lock")):
            try:
                if not is_damaged(self._file, "tasks"):
                    self.all()
                    return None
            except _BadEntry:
                pass
            aside = set_aside(self._file)
            used = re.findall(_ID, aside.read_text(encoding="utf-8", errors="replace"))
            self._file.write({"tasks": [], "next_id": max(map(int, used), default=0) + 1})
        return aside

    def _task(self, entry: object) -> Task:
        blank = Task("", "", "")
        if isinstance(entry, dict) and all(entry.get(key) for key in ("id", "name", "verifier")):
            known = {each.name: entry[each.name] for each in fields(Task) if each.name in entry}
            if all(
                type(value) is type(getattr(blank, key)) or key == "last_exit" for key, value in known.items()
            ):
                return Task(**known)
        raise _BadEntry(self._file.path, "damaged: a task lacks a field, or has one of the wrong type")

    @contextmanager
    def _editing(self) -> Iterator[tuple[list[Task], list[int]]]:
        """The tasks, and the next id in a list of one. Both are changed in place."""
        with self._file.edit() as stored:
            tasks, counter = self.all(), [stored.get("next_id", 1)]
            yield tasks, counter
            stored.update(tasks=[asdict(task) for task in tasks], next_id=counter[0])


class _BadEntry(StoreError):
    pass


def _reopened(task: Task) -> Task:
    return replace(task, status="open", watched=False, revision=task.revision + 1)
