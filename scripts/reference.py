"""Generate the manifest, the catalog entry and the reference pages from the code. Run by `make reference`."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import typer.main
import yaml

from upheld import __version__
from upheld.host import register
from upheld.jobs import JOBS, settings_of
from upheld.settings import Setting
from upheld_harness.cli import app
from upheld_harness.console import table

PROJECT = Path(__file__).parents[1]
_NOTICE = "Generated from the code by `make reference`."
_DESCRIPTION = (
    "Tell your agents once, and it holds: rulings that veto a repeated question, guards made from your"
    " corrections, checks on claims such as 'tests pass', and a client notebook."
)


class Registrations:
    """Takes Hermes's place, and keeps what the plugin registers."""

    profile_name = "default"

    def __init__(self) -> None:
        self.hooks: list[str] = []
        self.middleware: list[str] = []
        self.tools: dict[str, str] = {}
        self.slash: dict[str, str] = {}
        self.parsers: list[argparse.ArgumentParser] = []

    def get_config(self, key: str, default: object = None) -> object:
        return default

    def register_hook(self, name: str, callback: object, **_: object) -> None:
        self.hooks.append(name)

    def register_middleware(self, name: str, callback: object) -> None:
        self.middleware.append(name)

    def register_tool(
        self, name: str, toolset: str, schema: dict[str, Any], *_: object, **__: object
    ) -> None:
        self.tools[name] = re.split(r"(?<=\.) ", schema["description"])[0]

    def register_skill(self, *_: object, **__: object) -> None:
        pass

    def register_command(
        self, name: str, handler: object, description: str = "", args_hint: str = ""
    ) -> None:
        self.slash[f"/{name} {args_hint}".strip()] = description

    def register_cli_command(
        self, name: str, help: str, setup: Callable[[Any], None], handler: object
    ) -> None:
        self.parsers.append(argparse.ArgumentParser(f"hermes {name}", description=help))
        setup(self.parsers[-1])


def _settings() -> dict[str, Setting]:
    return {f"{job}.{each.name}": each for job in JOBS for each in settings_of(job).declared().values()}


def _yaml(fields: dict[str, Any], comment: str = "") -> str:
    return f"# {_NOTICE}{comment}\n{yaml.safe_dump(fields, sort_keys=False, width=110, allow_unicode=True)}"


def _provides(found: Registrations) -> dict[str, list[str]]:
    names = {"tools": found.tools, "hooks": found.hooks, "middleware": found.middleware}
    return {f"provides_{kind}": sorted(each) for kind, each in names.items()}


def manifest(found: Registrations) -> str:
    schema = {
        name: {"type": type(each.default).__name__, "default": each.default}
        | ({"choices": list(each.choices)} if each.choices else {})
        | {"description": each.about}
        for name, each in _settings().items()
    }
    about = {"name": "upheld", "version": __version__, "description": _DESCRIPTION}
    maker = {"author": "The Upheld maintainers", "license": "MIT"}
    return _yaml({**about, **maker, **_provides(found), "config_schema": schema})


def catalog_entry(found: Registrations) -> str:
    entry = {
        "name": "upheld",
        "repo": "REPOSITORY_URL",
        "sha": "FULL_40_CHARACTER_COMMIT",
        "subdir": "plugin",
        "description": _DESCRIPTION,
        "maintainer": "MAINTAINER",
        "requires_hermes": ">=0.19.0",
        "capabilities": _provides(found),
    }
    return _yaml(
        entry, " Fill in the capitals.\n# The pull request must repeat the disclosures in plugin/README.md."
    )


def settings_page() -> str:
    def shown(value: object) -> str:
        return f"`{str(value).lower() if isinstance(value, bool) else value}`" if value != "" else "none"

    rows = [
        (
            f"`{name}`",
            shown(each.default),
            ", ".join(shown(c) for c in each.choices if c != each.default),
            each.about,
        )
        for name, each in _settings().items()
    ]
    return (
        f"<!-- {_NOTICE} -->\n# Settings\n\n"
        "Each profile has its own, under `plugins.entries.upheld.settings` in its `config.yaml`:\n\n"
        "```sh\nhermes config set plugins.entries.upheld.settings.rulings.veto advisory\n```\n\n"
        'Hermes 0.19 warns that the key is "not recognized", and saves it. `hermes upheld doctor` names a\n'
        "setting that is invalid or unknown.\n\n"
        f"{_compact(['Setting', 'Default', 'Or', 'Meaning'], rows)}\n"
    )


def _compact(headers: list[str], rows: Any) -> str:
    """Without padding, so that one changed row changes one line."""
    return re.sub(r"-{4,}", "---", re.sub(r" {2,}\|", " |", table(headers, rows)))


def _section(name: str, about: str | None, options: list[tuple[str, str]]) -> str:
    lines = [f"- `{option}`" + (f": {meaning}" if meaning else "") for option, meaning in options]
    return "\n\n".join(filter(None, (f"### `{name}`", " ".join((about or "").split()), "\n".join(lines))))


def _hermes_sections(parser: argparse.ArgumentParser) -> Iterator[str]:
    def option(action: argparse.Action) -> tuple[str, str]:
        choices = "|".join(map(str, action.choices or ()))
        value = "" if action.nargs == 0 else choices or str(action.metavar or action.dest.upper())
        return f"{', '.join(action.option_strings)} {value}".strip(), action.help or ""

    for group in (each for each in parser._actions if isinstance(each, argparse._SubParsersAction)):
        helps = {each.dest: each.help for each in group._choices_actions}
        for name, command in group.choices.items():
            own = [
                option(each)
                for each in command._actions
                if not {"--help", "--board"} & {*each.option_strings}
            ]
            yield _section(f"{parser.prog} {name}", command.description or helps.get(name), own)


def _spelling(parameter: Any) -> str:
    if not parameter.opts[0].startswith("-"):
        return str(parameter.name.upper())
    return " / ".join([", ".join(parameter.opts), *parameter.secondary_opts])


def _harness_sections() -> Iterator[str]:
    group: Any = typer.main.get_command(app)
    for name, command in group.commands.items():
        options = [(_spelling(each), each.help or "") for each in command.params]
        yield _section(f"upheld {name}", command.help, options)


def commands_page(found: Registrations) -> str:
    parts = [
        f"<!-- {_NOTICE} -->\n# Commands",
        "## In a chat",
        _compact(["Command", "Does"], [(f"`{name}`", about) for name, about in found.slash.items()]),
        "## The model's tools",
        _compact(["Tool", "Does"], [(f"`{name}`", about) for name, about in found.tools.items()]),
        "## In Hermes's command line",
        "Each `hermes precedent` command also takes `--board BOARD`.",
        *(section for parser in found.parsers for section in _hermes_sections(parser)),
        "## The harness",
        "Exit codes: 0 done, 1 a check or gate failed, 2 bad input or usage.",
        *_harness_sections(),
    ]
    return "\n\n".join(parts) + "\n"


def generated() -> dict[Path, str]:
    found = Registrations()
    # With no Hermes to import, no real home is read or created, and no job stands down.
    with patch.dict(sys.modules, {"hermes_cli.config": None, "hermes_constants": None}):
        register(found)
    return {
        PROJECT / "plugin" / "plugin.yaml": manifest(found),
        PROJECT / "docs" / "catalog-entry.yaml": catalog_entry(found),
        PROJECT / "docs" / "settings.md": settings_page(),
        PROJECT / "docs" / "commands.md": commands_page(found),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
