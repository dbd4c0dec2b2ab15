"""What `doctor` says across profiles and boards: data that nothing owns, and profiles that differ."""

from collections.abc import Iterator, Mapping

from ...jobs import JOBS, settings_of
from ...storage import StoreError
from ...text import counted
from ..corrections.team import store_of
from ..hermes import PLUGIN, Hermes, written_settings
from ..job import Finding
from ..profiles import Profile, board_owners, profile_owners, profiles
from .moving import has_owner, leftovers

_NAMED_RULES = 5


def findings(hermes: Hermes) -> list[Finding]:
    found: list[Finding] = []
    try:
        found += _unsettled(hermes)
        found += _unowned(hermes)
    except StoreError as error:
        found.append(Finding("owners", str(error), "restore the file from a backup, or move it aside"))
    running = [profile for profile in profiles(hermes).values() if profile.runs_plugin()]
    for profile in filter(Profile.has_old_plugin, running):
        message = (
            f"profile {profile.name} has an older Upheld, which misses shared and amended rulings and rules"
        )
        found.append(Finding("profiles", message, "upheld install"))
    return [*found, *_different_settings(hermes, running), *_different_rules(hermes, running)]


def _unsettled(hermes: Hermes) -> Iterator[Finding]:
    for owners in (board_owners(hermes), profile_owners(hermes)):
        for name, error in owners.settle().items():
            files = " and ".join(map(str, owners.files_of(name)))
            fix = f"if the file is damaged, delete {files}; the {owners.kind} keeps its data"
            yield Finding("owners", f"{owners.kind} {name} cannot be tied to its data: {error}", fix)


def _unowned(hermes: Hermes) -> Iterator[Finding]:
    for each in leftovers(hermes):
        to = "" if has_owner(hermes, each.data.kind, each.data.name) else f" --to {each.data.kind.upper()}"
        fix = f"hermes upheld recover {each.key}{to}, if you want them back"
        yield Finding("owners", f"nothing owns {each.text()}", fix, False)


def _different_settings(hermes: Hermes, running: list[Profile]) -> Iterator[Finding]:
    values = {profile.name: _settings(hermes, profile) for profile in running}
    for setting in next(iter(values.values()), ()):
        by_value: dict[str, list[str]] = {}
        for name, own in values.items():
            by_value.setdefault(str(own[setting]), []).append(name)
        if len(by_value) > 1:
            groups = "; ".join(
                f"{value or 'unset'} in {', '.join(names)}" for value, names in by_value.items()
            )
            key = f"plugins.entries.{PLUGIN}.settings.{setting}"
            fix = f"if they should agree: hermes -p PROFILE config set {key} VALUE"
            yield Finding("settings", f"profiles differ in {setting}: {groups}", fix, False)


def _settings(hermes: Hermes, profile: Profile) -> Mapping[str, object]:
    """As they take effect, by dotted name."""
    values: dict[str, object] = {}
    config = profile.config()
    for job in JOBS:
        settings = settings_of(job).parse(written_settings(config, job))
        values |= {
            f"{job}.{each.name}": getattr(settings, field) for field, each in settings.declared().items()
        }
    values["corrections.mode"] = (
        store_of(hermes, profile.name).rulebook.read().mode(str(values["corrections.mode"]))
    )
    return values


def _different_rules(hermes: Hermes, running: list[Profile]) -> Iterator[Finding]:
    books = {profile.name: store_of(hermes, profile.name).rulebook for profile in running}
    for name, rulebook in books.items():
        rules = [rule for rule in rulebook.own().rules if rule.enabled]
        missing = {other: book.lacks(rules) for other, book in books.items() if other != name}
        if ids := list(dict.fromkeys(rule.id for each in missing.values() for rule in each)):
            listed = ", ".join(ids[:_NAMED_RULES]) + ", ..." * (len(ids) > _NAMED_RULES)
            others = ", ".join(other for other, each in missing.items() if each)
            message = f"profile {name} has {counted(len(ids), 'rule')} ({listed}) missing from {others}"
            fix = 'if one should hold everywhere: hermes trust-ladder teach "TEXT" --all-profiles'
            yield Finding("rules", message, fix, False)
