"""From stored runs, and names such as `RUN:SYSTEM`, to comparisons."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .errors import InputError
from .runs import Run, read_run
from .scoring import Rubric
from .scoring.comparison import Comparison, Ranking, Side, sides_of
from .scoring.rubric import ACCURACY_ONLY
from .suites import entry_of


class Choice(NamedTuple):
    run: Run
    systems: list[str]


def choose(run: Run, system: str | None = None) -> Choice:
    """One of a run's systems, or all of them."""
    if damage := run.damage():
        raise InputError(damage[0])
    systems = list(run.select()["system"].unique())
    if system and system not in systems:
        raise InputError(f"has no system {system}; it has {', '.join(systems)}", run.folder)
    return Choice(run, [system] if system else systems)


def read_choice(argument: str) -> Choice:
    """`RUN`, or `RUN:SYSTEM` for one of its systems."""
    # The system may be `module:callable`, and the folder may hold a colon too.
    cuts = [len(argument), *(at for at, character in enumerate(argument) if character == ":")]
    cut = next((at for at in cuts if Path(argument[:at]).is_dir()), len(argument))
    return choose(read_run(Path(argument[:cut])), argument[cut + 1 :])


def paired(a: Choice, b: Choice) -> list[Comparison]:
    """One comparison for each system that both have; or of the two, if each has only one."""
    rubric, (of_a, of_b) = _sides([a, b])
    systems = [(name, name) for name in a.systems if name in b.systems]
    if len(a.systems) == len(b.systems) == 1:
        systems = [(a.systems[0], b.systems[0])]
    if not systems:
        raise InputError("the runs share no system; name one on each side, as RUN:SYSTEM")
    return [Comparison.of(of_a[first], of_b[second], rubric.compared) for first, second in systems]


def ranked(choices: Sequence[Choice]) -> Ranking:
    """Every chosen system in one table. Systems of one name are told apart by their runs."""
    rubric, found = _sides(choices)
    uses = Counter(system for choice in choices for system in choice.systems)
    folders = Counter(choice.run.folder.name for choice in choices)
    sides = []
    for number, (choice, own) in enumerate(zip(choices, found, strict=True), 1):
        run = choice.run.folder.name if folders[choice.run.folder.name] == 1 else f"run {number}"
        sides += [
            own[name]._replace(name=f"{run}:{name}" if uses[name] > 1 else name) for name in choice.systems
        ]
    if len(sides) < 2:
        raise InputError("there is only one system to compare; name another run")
    return Ranking(sides, rubric)


def _sides(choices: Sequence[Choice]) -> tuple[Rubric, list[dict[str, Side]]]:
    runs = [choice.run for choice in choices]
    if len(suites := list(dict.fromkeys(run.manifest.suite for run in runs))) > 1:
        raise InputError(f"cannot compare a {suites[0]} run with a {suites[1]} run")
    rubric = entry_of(suites[0]).rubric or ACCURACY_ONLY
    by_corpus = any(len(run.manifest.corpora) > 1 for run in runs) or rubric is ACCURACY_ONLY
    found = [sides_of(run, rubric, by_corpus=by_corpus) for run in runs]
    for choice, own in zip(choices, found, strict=True):
        if missing := [system for system in choice.systems if system not in own]:
            raise InputError(f"has no labelled case of {missing[0]} to compare", choice.run.folder)
    return rubric, found
