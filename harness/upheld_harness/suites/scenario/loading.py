"""Finding scenario files, and checking all that can be checked before Hermes starts."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import JsonValue, ValidationError

from ...bundled import bundled
from ...errors import InputError, describe
from ...runs import file_digest, rows_digest
from .document import Document, Place
from .format import HOME, VARIABLE, Mode, Move, Scenario, ScenarioFile, SharedSteps, inside
from .options import setting_problem
from .variables import fill, fill_part, groups_in


def find_scenarios(names: Sequence[str]) -> list[Scenario]:
    """Load bundled scenarios by name, and files or folders by path. No names means all the bundled."""
    known = {path.stem: path for path in _files_in(bundled("fixtures") / "scenarios")}
    paths: dict[str, Path] = {}
    for name in names or known:
        given = known.get(name, Path(name))
        if not given.exists():
            raise InputError(f"no scenario or file named {name!r}. Bundled: {', '.join(known)}")
        for path in _files_in(given) if given.is_dir() else [given]:
            if not paths.setdefault(_name(path), path).samefile(path):
                raise InputError(f"has the same name as {paths[_name(path)]}", path)
    return [load_scenario(path) for path in paths.values()]


def load_scenario(path: Path) -> Scenario:
    document = holder = Document(path)
    file = document.parse(ScenarioFile)
    for key, value in file.settings.items():
        if problem := setting_problem(key, value):
            raise document.error(problem, ("settings", key))
    for cause, place in _folder_problems(file):
        raise document.error(cause, place)
    steps = file.steps
    if file.steps_from:
        places = (path.parent / file.steps_from, bundled("fixtures") / "steps" / f"{file.steps_from}.yaml")
        shared = next((place for place in places if place.is_file()), None)
        if shared is None:
            raise document.error(f"no file of steps named {file.steps_from!r}", ("steps_from",))
        holder = Document(shared)
        steps = holder.parse(SharedSteps).steps
    digest = rows_digest({"file": file_digest(each.path)} for each in {document, holder})
    loaded = {"steps": steps, "steps_from": None, "name": _name(path), "digest": digest}
    scenario = Scenario.model_validate(dict(file) | loaded)
    for mode in scenario.modes:
        for cause, place in _problems(scenario, mode):
            raise holder.error(cause if holder is document else f"{cause} (as used by {path})", place)
    return scenario


def _name(path: Path) -> str:
    return re.sub(r"[^\w-]+", "-", path.stem)


def _files_in(folder: Path) -> list[Path]:
    """Without hidden files, such as a Mac's `._name.yaml`."""
    files = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in {".yaml", ".yml"})
    if not files:
        raise InputError("holds no .yaml file", folder)
    return files


def _first_variables(file: ScenarioFile) -> set[str]:
    return {HOME, "fixtures", *file.vars, *file.folders}


def _folder_problems(file: ScenarioFile) -> Iterator[tuple[str, Place]]:
    for name, files in file.folders.items():
        if name in ("fixtures", *file.vars):
            yield f"the name `{name}` is taken", ("folders", name)
        yield from _undefined(dict(files), _first_variables(file), ("folders", name), file.modes[0])
        for path in files:
            try:
                inside(fill(path, file.vars))
            except ValueError as error:
                yield f"with its variables filled in, {error}", ("folders", name, path)


def _problems(scenario: Scenario, mode: Mode) -> Iterator[tuple[str, Place]]:
    """Names that are used before a step of this mode defines them, or are defined twice."""
    variables = _first_variables(scenario)
    chats: set[str | None] = set()
    cards: set[str] = set()
    rows: set[str | None] = set()
    for index, step in enumerate(scenario.steps):
        if mode not in step.modes:
            continue
        here = ("steps", index)
        action = step.model_dump(include={"card", "hermes", "run", "chat", "judge"})
        yield from _undefined(action, variables, here, mode)
        yield from _script_problems(step.script, set(variables), (*here, "script"), mode)
        if step.folder and step.folder not in (HOME, *scenario.folders):
            yield f"`{step.folder}` is not under `folders`", (*here, "in")
        if step.resume and step.folder not in chats:
            yield "no earlier step holds a chat in this folder", (*here, "resume")
        if step.chat:
            chats.add(step.folder)
        if step.card:
            if step.card.name in variables:
                yield f"the name `{step.card.name}` is taken", (*here, "card", "name")
            if step.card.assignee not in ("default", *scenario.profiles):
                yield f"`{step.card.assignee}` is not under `profiles`", (*here, "card", "assignee")
            cards.add(step.card.name)
        if step.dispatch and step.dispatch not in cards:
            yield f"no earlier step creates the card `{step.dispatch}`", (*here, "dispatch")
        if step.decompose and step.decompose not in cards:
            yield f"no earlier step creates the card `{step.decompose}`", (*here, "decompose")
        if step.decompose and not scenario.gateway:
            yield "only a gateway decomposes cards; add `gateway: true`", (*here, "decompose")
        variables |= cards | ({step.save} if step.save else set())
        checks = [(number, each) for number, each in enumerate(step.expect) if mode in each.modes]
        for number, check in checks:
            if check.card and check.card not in cards:
                yield f"no earlier step creates the card `{check.card}`", (*here, "expect", number, "card")
            yield from _undefined(check.model_dump(), variables, (*here, "expect", number), mode)
        if checks:
            if step.name in rows:
                yield f"two steps are named `{step.name}`", (*here, "name")
            rows.add(step.name)
        try:
            for part in (*([step.card] if step.card else []), *step.expect):
                fill_part(part, scenario.vars)
        except ValidationError as error:
            yield f"with its variables filled in, {describe(error)}", here
    if not rows:
        yield f"nothing is expected in {mode} mode; add `expect` or narrow `modes`", ("steps",)


def _script_problems(
    moves: list[Move], known: set[str], here: Place, mode: Mode
) -> Iterator[tuple[str, Place]]:
    for index, move in enumerate(moves):
        yield from _undefined(move.model_dump(exclude={"then", "otherwise"}), known, (*here, index), mode)
        if move.when:
            caught = groups_in(move.when.prompt or "") | groups_in(move.when.result or "")
            yield from _script_problems(move.then, known | caught, (*here, index, "then"), mode)
            yield from _script_problems(move.otherwise, known, (*here, index, "else"), mode)


def _undefined(value: JsonValue, known: set[str], here: Place, mode: Mode) -> Iterator[tuple[str, Place]]:
    if isinstance(value, str):
        for name in VARIABLE.findall(value):
            if name not in known:
                yield f"the variable `{name}` has no value here in {mode} mode", here
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _undefined(item, known, (*here, index), mode)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _undefined(key, known, (*here, key), mode)
            yield from _undefined(item, known, (*here, key), mode)
