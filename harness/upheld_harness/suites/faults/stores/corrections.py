"""The stores of corrections."""

import json
from collections.abc import Iterator
from pathlib import Path

from upheld.corrections.rule import RuleError
from upheld.corrections.sentences import read
from upheld.corrections.store import Store as Profile
from upheld.corrections.tasks import Task
from upheld.corrections.trust_ladder import import_profile
from upheld.storage import Journal, StoreError

from ..store import Ack, Reading, Store, mark
from .journals import JournalStore, small_segments, unreadable


class Rules(Store):
    name = "rules"
    files = ("corrections/rules/rules*.json",)
    kinds = 3

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        profile, kind = Profile(root, "rules"), number % self.kinds
        [(rule, _)] = profile.learn(read(f"Never run `deploy-{mark(writer, number)}`"))
        fact = f"{rule.id} says {rule.text}"
        yield Ack("" if kind == 2 else fact, took=rule.id)
        if kind == 1:
            profile.set_enabled(rule.id, False)
            yield Ack(f"{rule.id} is off")
        elif kind == 2:
            profile.remove(rule.id)
            yield Ack(absent=fact)

    def read(self, root: Path) -> Reading:
        book = Profile(root, "rules").rulebook.read()
        facts = [f"{rule.id} says {rule.text}" for rule in book.rules]
        return Reading(
            facts + [f"{rule.id} is off" for rule in book.rules if not rule.enabled], book.problems
        )


class VerifiedTasks(Store):
    name = "tasks"
    files = ("corrections/tasks/tasks.json",)
    kinds = 3

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        tasks, kind = Profile(root, "tasks").tasks, number % self.kinds
        task = tasks.create(Task("", mark(writer, number), "make test"))
        fact = f"{task.id} is {task.name}"
        yield Ack("" if kind == 2 else fact, took=task.id)
        if kind == 1:
            tasks.finish(tasks.begin(task), 0, "3 passed")
            yield Ack(f"{task.id} has passed")
        elif kind == 2:
            tasks.drop(task.id)
            yield Ack(absent=fact)

    def read(self, root: Path) -> Reading:
        tasks = Profile(root, "tasks").tasks.all()
        passed = [f"{task.id} has passed" for task in tasks if task.status == "passed"]
        return Reading([f"{task.id} is {task.name}" for task in tasks] + passed)


class Ledgers(JournalStore):
    name = "ledger"
    files = ("corrections/ledger/ledger/*.json*",)

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        with small_segments():
            Profile(root, "ledger").ledger.record("block", rule="r1", evidence=mark(writer, number))
        yield Ack(mark(writer, number))

    def read(self, root: Path) -> Reading:
        profile = Profile(root, "ledger")
        problems = unreadable(profile.folder / "ledger", profile.ledger.catches()[Journal.INVALID])
        return Reading([each["evidence"] for each in profile.ledger.latest(100_000)], problems)


class ImportedRules(Store):
    """Every writer imports the same files, which must arrive once."""

    name = "imported-rules"
    files = ("corrections/old-*/imported.json",)
    kinds = 1
    refusals = (StoreError, RuleError)

    def prepare(self, root: Path) -> None:
        (root / "old-ladder").mkdir()
        rule = {"id": "r4", "text": "Keep replies short", "rung": "rule"}
        task = {"id": "t2", "name": "docs", "verifier": "make docs"}
        for name, entry in (("rules", rule), ("tasks", task)):
            (root / "old-ladder" / f"{name}.json").write_text(json.dumps({"version": 1, name: [entry]}))

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        if problems := self._import(root, f"old-{number}", dry_run=False):
            raise RuleError(problems[0])
        yield from (Ack(f"old-{number} {fact}") for fact in ("r4 Keep replies short", "t2 docs"))

    def read(self, root: Path) -> Reading:
        facts, problems = [], []
        for name in (folder.name for folder in root.glob("corrections/old-*")):
            profile = Profile(root, name)
            facts += [f"{name} {rule.id} {rule.text}" for rule in profile.rulebook.read().rules]
            facts += [f"{name} {task.id} {task.name}" for task in profile.tasks.all()]
            problems += self._import(root, name, dry_run=True)
        return Reading(facts, problems)

    def _import(self, root: Path, name: str, *, dry_run: bool) -> list[str]:
        outcomes = import_profile(Profile(root, name), root / "old-ladder", name, dry_run=dry_run)
        return [outcome.message for outcome in outcomes if outcome.status in ("left", "damaged")]
