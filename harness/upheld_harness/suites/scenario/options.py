"""How a set of scenarios is run."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue

from upheld.jobs import JOBS, settings_of

from ...errors import InputError
from .format import MODES


@dataclass(frozen=True)
class Options:
    modes: Sequence[str] = MODES
    settings: Mapping[str, JsonValue] = field(default_factory=dict)
    """Plugin settings by dotted name. They override the mode's and the scenario's; expectations stay."""
    hermes: Path | None = None
    hermes_home: Path | None = None
    """A new or empty folder in which to keep the homes. Default: temporary ones."""
    provider: str | None = None
    model: str | None = None
    base_url: str | None = None
    provider_env: str | None = None
    repeats: int = 1
    timeout: float = 300
    """Seconds for each worker or command."""
    jobs: int = 2
    fail_fast: bool = False
    """End an attempt at its first failed step."""
    other_hosts: Sequence[Path] = ()
    """More Hermes executables, on each of which every scenario is played too."""
    one_mode_on_others: bool = False
    """There, play only the first mode of a scenario. The others cost as much, and show little more."""
    gateway: bool = False
    """Run every scenario under `hermes gateway`."""
    max_tokens: int | None = None
    """The cap on a real provider's reply. Default: the provider's own."""
    resume: bool = False
    """Keep the attempts that passed in an earlier run into the same folder, if nothing has changed."""
    exchange: Path | None = None
    """The folder of the provider `files`."""

    def __post_init__(self) -> None:
        for mode in self.modes:
            if mode not in MODES:
                raise InputError(f"no mode named {mode!r}; choose from {', '.join(MODES)}")
        for name in ("repeats", "timeout", "jobs"):
            if not 0 < getattr(self, name) < 1e6:
                raise InputError(f"--{name} should be above 0 and below a million")
        for key, value in self.settings.items():
            if problem := setting_problem(key, value):
                raise InputError(f"--set: {problem}")


def parse_settings(pairs: Sequence[str]) -> dict[str, JsonValue]:
    """`KEY=VALUE` arguments. A value is JSON if it parses as JSON, and otherwise text."""
    settings: dict[str, JsonValue] = {}
    for pair in pairs:
        key, _, value = pair.partition("=")
        if not value:
            raise InputError(f"--set takes KEY=VALUE, such as rulings.restore=false, not {pair!r}")
        try:
            settings[key] = json.loads(value)
        except (ValueError, RecursionError):
            settings[key] = value
    return settings


def setting_problem(key: str, value: JsonValue) -> str | None:
    if not re.fullmatch(r"\w+(\.\w+)+", key):
        return f"{key!r} should name a job and one of its settings, such as rulings.restore"
    # The plugin ignores a name that it does not know, so a typo would leave the behaviour switched on.
    job, _, name = key.partition(".")
    if job not in JOBS:
        return f"{key!r}: the plugin has no job named {job!r}"
    names = [each.name for each in settings_of(job).declared().values()]
    if name not in names:
        return f"no setting named {key!r}; {job} has {', '.join(names)}"
    return settings_of(job).parse({name: value}).invalid.get(name)
