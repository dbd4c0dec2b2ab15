"""Whether a test command runs the whole suite, or picks some of it."""

import re

from ..shell import Command
from .pattern import lazy
from .wordlist import wordlist

_FILTERS = wordlist(
    "-k -t -run --run= --grep -g --filter --testNamePattern --testPathPattern --testPathPatterns --tests"
    " -Dtest --example -e --test --lib --bin --doc -R --lf --last-failed --onlyChanged --changed"
    " --findRelatedTests --only-failures --deselect --ignore --tag --testsuite --spec -m -p --package -pl"
)
# Letters that mean something else to these programs.
_NO_FILTER = {
    "tox": "-e -p",
    "node": "--test",
    "go": "-p",
    "pytest": "-p",
    "unittest": "-p -t",
    "make": "-k -e",
}
_VALUED = wordlist(
    "-c --config -n -j --cov --cov-report --cov-config --junitxml --junit-xml --rootdir --reporter -o -W --tb"
    " --maxfail --timeout -timeout -count --features --manifest-path -f --file -C --prefix --settings -r"
    " --require --format --out -coverprofile --test-dir --project -s --target --profile --durations -tags"
    " --pool --color --test-threads --jobs --env --environment --maxWorkers --testTimeout --outputFile"
    " --coverageDirectory --message-format"
)
_WORDS = wordlist("test t run nextest discover exec watch tests all")
_NAMES_TESTS = frozenset({"cargo", "jest", "vitest", "unittest", "manage.py"})
_PART_OF_SUITE = lazy(
    r"::|(?:^|/)(?:tests?|specs?|__tests__)/[^/.]|(?:^|/)test_[^/]*$|[._](?:test|spec)\.\w+(?::\d+)?$"
    r"|Tests?\.\w+$"
)
_SUITE_TASK = lazy(
    r"(?:tests?[:_-](unit|integration|e2e|smoke|fast|quick)|(unit|integration|e2e|smoke)[:_-]?tests?)$", re.I
)


def selection(command: Command | None) -> tuple[str, ...]:
    """The files, names and filters that narrow a run. Empty for what looks like the whole suite."""
    if command is None:
        return ()
    name, picked = command.name, []
    if re.search(r"^test_|[._](?:test|spec)\.(?!sh)\w+$", name):
        picked.append(command.program)
    if name in ("npm", "pnpm", "yarn") and re.search(r"\btest (?:-- )?[a-z][\w-]*$", " ".join(command.args)):
        picked.append(command.args[-1])
    args = iter(command.args)
    for arg in args:
        flag, equals, value = arg.partition("=")
        if flag in _FILTERS:
            value = (
                value if equals or flag in ("--lib", "--doc", "--lf") or name == "node" else next(args, "")
            )
            if flag not in _NO_FILTER.get(name, "").split():
                picked.append(f"{flag} {value}".strip())
        elif arg in _VALUED and not (arg == "-s" and name == "pytest"):
            next(args, None)
        elif not arg.startswith(("-", "+")) and not equals and arg not in _WORDS and _narrows(name, arg):
            picked.append(arg)
    return tuple(dict.fromkeys(picked))


def _narrows(program: str, operand: str) -> bool:
    if "*" in operand or operand.isdigit():
        return False
    if program == "go":
        return "/" in operand and operand != "./..."
    is_name = program in _NAMES_TESTS and operand.strip("./") not in ("", "src", "test", "tests")
    return is_name or bool(_PART_OF_SUITE.search(operand) or _SUITE_TASK.match(operand))
