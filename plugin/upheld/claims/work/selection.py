"""Whether a test command runs the whole suite, or picks some of it."""

import re

from ...calls import Invocation
from ..patterns import words

_NOT_A_SELECTION = frozenset({"test", "t", "run", "nextest", "discover", "exec", "watch", "tests", "all"})
_NAMES_TESTS = frozenset({"cargo", "jest", "vitest", "unittest", "manage.py"})
"""Any operand of these picks tests."""
_PART_OF_SUITE = (
    r"::|(?:^|/)(?:tests?|specs?|__tests__)/[^/.]|(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+(?::\d+)?$|Tests?\.\w+$"
    r"|(?i:^(?:tests?[:_-](?:unit|integration|e2e|smoke|fast|quick)|(?:unit|integration|e2e|smoke)[:_-]?tests?)$)"
)


def selection(ran: Invocation | None) -> tuple[str, ...]:
    """The files, names and filters that narrow a run. Empty for what looks like the whole suite."""
    if ran is None:
        return ()
    name, picked = ran.name, []
    if re.search(r"^test_|[._](?:test|spec)\.(?!sh)\w+$", name):
        picked.append(ran.command.program)
    if name in ("npm", "pnpm", "yarn") and re.search(
        r"\btest (?:-- )?[a-z][\w-]*$", " ".join(ran.command.args)
    ):
        picked.append(ran.command.args[-1])
    args = iter(ran.command.args)
    for arg in args:
        flag, equals, value = arg.partition("=")
        if flag in words("test filters"):
            if not (equals or flag in ("--lib", "--doc", "--lf") or name == "node"):
                value = next(args, "")
            if f"{name}:{flag}" not in words("not test filters"):
                picked.append(f"{flag} {value}".strip())
        elif arg in words("test options") and (name, arg) != ("pytest", "-s"):
            next(args, None)
        elif not arg.startswith(("-", "+")) and not equals and _narrows(name, arg):
            picked.append(arg)
    return tuple(dict.fromkeys(picked))


def _narrows(program: str, operand: str) -> bool:
    if "*" in operand or operand.isdigit() or operand in _NOT_A_SELECTION:
        return False
    if program == "go":
        return "/" in operand and operand != "./..."
    is_name = program in _NAMES_TESTS and operand.strip("./") not in ("", "src", "test", "tests")
    return is_name or bool(re.search(_PART_OF_SUITE, operand))
