"""What a program is for, going by its name: tests, a push, a look at a file, and so on."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from ... import calls
from ...calls import Invocation
from ..claim import ANY_CHECK
from ..patterns import kind_of, kinds, pattern, words

FORMAT = "format"
"""A formatter that rewrites files, and so checks nothing."""
LOOK, CHORE, PROGRAM = "look", "chore", "program"
"""Shows something; is housekeeping; or runs code that we know nothing about."""


class Program(NamedTuple):
    ran: Invocation
    kinds: frozenset[str]

    @property
    def does_work(self) -> bool:
        return not self.kinds <= {LOOK, CHORE}


@lru_cache(maxsize=256)
def programs(line: str) -> tuple[Program, ...]:
    """In the order in which they run."""
    return tuple(Program(ran, frozenset(_kinds(ran) or {PROGRAM})) for ran in calls.started(line))


def kinds_of(line: str) -> set[str]:
    return {kind for program in programs(line) for kind in program.kinds}


def is_known(name: str) -> bool:
    return name in _table() or name in words("task runners") or calls.is_known(name)


@cache
def _table() -> dict[str, set[str]]:
    table: dict[str, set[str]] = {}
    for kind in kinds("program"):
        for name in words(f"program/{kind}"):
            table.setdefault(name, set()).add(kind)
    return table


def _kinds(ran: Invocation) -> set[str]:
    name, args = ran.stem, ran.command.args
    if not name or (name == "cat" and not args):  # Such a `cat` only passes on a message or a file's text.
        return {CHORE}
    if ran.is_rehearsal or not words("no effect").isdisjoint(args):
        return {LOOK}
    if (name == "node" and "--test" in args) or (name == "test" and not any(arg[:1] == "-" for arg in args)):
        return {"tests"}
    operands = [word for word in ran.operands if "=" not in word and not word.startswith("+")]
    listed = _listed(name, operands)
    if not listed.isdisjoint((CHORE, LOOK)):
        return listed
    found = (
        listed | _tasks(name, operands)
        if name in words("task runners")
        else listed or _guessed(ran, operands)
    )
    if "restart" in operands:
        found.add("restart")
    if re.search(r"-DskipTests|-Dmaven\.test\.skip|-x test\b", " ".join(args)):
        found.discard("tests")
    if "migrate" in found:
        found.discard("deploy")
    formats = re.search(
        r"^(?:black|isort|prettier|rustfmt)\b|\b(?:format|fmt)\b", " ".join([name, *operands[:2]])
    )
    return {FORMAT} if found == {"lint"} and formats and "check" not in ran.text() else found


def _listed(name: str, operands: list[str]) -> set[str]:
    """The longest entry that fits: `git:push` before `git`."""
    keys = (":".join([name, *operands[:length]]) for length in (2, 1, 0))
    return set(next(filter(None, map(_table().get, keys)), ()))


def _tasks(name: str, operands: list[str]) -> set[str]:
    if not operands:
        return {"tests", ANY_CHECK} if name in ("tox", "nox", "rake") else {"build"}
    takes_many = name in ("make", "mvn", "gradle", "just", "turbo")
    goals = (
        {kind for goal in operands for kind in _table().get(f"{name}:{goal}", ())} if takes_many else set()
    )
    tasks = operands if takes_many else operands[:3]
    return goals | _by_words(" ".join(task for task in tasks if "/" not in task))


def _guessed(ran: Invocation, operands: list[str]) -> set[str]:
    """Of a program that is not listed, by its subcommand or by the words in its name."""
    if ran.stem == "gh":
        return set()
    subcommands = words("subcommands").intersection([*operands[:3], *operands[-1:]])
    found = _by_words(" ".join(subcommands)) or _by_words(ran.stem)
    return found or ({ANY_CHECK} if "ci/" in ran.command.program else set())


def _by_words(text: str) -> set[str]:
    parts = re.findall(r"[A-Z]?[a-z0-9]+", text[:200])
    found = {kind_of(task) for word in parts if (task := pattern("task").fullmatch(word.lower()))}
    if not {"status", "generate", "create", "make", "seed"}.isdisjoint(parts):
        found -= {"migrate", "deploy", "tests"}
    return found - {ANY_CHECK} or found
