"""Carrying the other plugins' settings into a profile's config. Theirs stay, and ours are not overwritten."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...carrying import Outcome
from ...jobs import REPLACES, settings_of
from ..hermes import PLUGIN, dig, imported, written_settings
from ..profiles import Profile


def old_settings(config: Mapping[str, Any], plugin: str) -> dict[str, object]:
    """By dotted name. Newer hosts also read an older `config` subtree, which `settings` overrides."""
    entry = dig(config, "plugins", "entries", plugin)
    found = {**_flat(dig(entry, "config")), **_flat(dig(entry, "settings"))}
    return {name.removeprefix("precedent_log."): value for name, value in found.items()}


def _flat(values: object, prefix: str = "") -> dict[str, object]:
    found: dict[str, object] = {}
    for name, value in values.items() if isinstance(values, Mapping) else ():
        if isinstance(value, Mapping) and not prefix:
            found |= _flat(value, f"{name}.")
        elif value is not None:
            found[f"{prefix}{name}"] = value
    return found


def carry_settings(profile: Profile, config: Mapping[str, Any], *, dry_run: bool) -> Iterator[Outcome]:
    for job, plugin in REPLACES.items():
        theirs = old_settings(config, plugin)
        written = written_settings(config, job)
        ours = _flat(written)
        declared = {each.name: each for each in settings_of(job).declared().values()}
        for name, given in theirs.items():
            what = f"profile {profile.name}: {plugin}'s setting {name}"
            if name not in declared:
                yield Outcome("left", f"{what}, which Upheld does not have")
                continue
            try:
                value = declared[name].read(given)
            except ValueError as allowed:
                yield Outcome("left", f"{what} is {given!r}; it must be {allowed}")
                continue
            if not isinstance(written, Mapping | None):  # Such as `claims: false`, which a write would undo.
                yield Outcome("left", f"{what} is {given!r}, and you have set {job} to {written!r}")
            elif name not in ours:
                failure = None if dry_run else _write(profile, f"{job}.{name}", value)
                yield failure or Outcome("carried", f"{what}, as {job}.{name}: {value}")
            elif ours[name] not in (value, given):
                yield Outcome("left", f"{what} is {given!r}, and you have set {job}.{name} to {ours[name]!r}")


def _write(profile: Profile, name: str, value: object) -> Outcome | None:
    """With Hermes's own writer, which keeps comments. Its `config set` reaches the current profile only."""
    path = profile.home / "config.yaml"
    try:
        imported("atomic_roundtrip_yaml_update")(path, f"plugins.entries.{PLUGIN}.settings.{name}", value)
    # The YAML library has errors of its own, and a newer host may lack the writer.
    except Exception as error:
        return Outcome("damaged", f"{path}: {name} could not be set to {value!r} ({error})")
    return None
