"""`hermes upheld doctor`. It changes no ruling, rule or setting.

Exit codes: 0 nothing is wrong, 1 something needs fixing.
"""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime

from ...jobs import JOBS, REPLACES, settings_of
from ...rulings import RulingError
from ...storage import StoreError
from ...storage.files import NEWER
from ...text import printable
from .. import isolated
from ..hermes import PLUGIN, Hermes, dig, enables, written_settings
from ..job import Finding, Job
from ..profiles import Profile, last_run, profiles
from ..rulings.inbox import read_boards
from . import needs, ownership

# A worker needs a moment to start before its first hook runs.
_START_UP_SECONDS = 120


def run(hermes: Hermes, jobs: Sequence[Job], *, as_json: bool) -> int:
    found = findings(hermes, jobs)
    healthy = not any(finding.is_problem for finding in found)
    result = {"ok": healthy, "findings": [finding._asdict() for finding in found]}
    print(json.dumps(result, indent=2) if as_json else printable(report(found)))
    return 0 if healthy else 1


def report(found: Sequence[Finding]) -> str:
    lines = [
        f"{'PROBLEM' if each.is_problem else 'note'}: {each.message}\n  fix: {each.fix}" for each in found
    ]
    problems = sum(finding.is_problem for finding in found)
    checked = "the host, profiles, settings, hooks, stores, vetoed cards and overlapping plugins"
    return "\n".join([*lines, f"Checked {checked}: {problems or 'no'} problem{'s' * (problems != 1)}."])


def findings(hermes: Hermes, jobs: Sequence[Job]) -> list[Finding]:
    of_host = needs.findings(hermes)
    try:
        return [*of_host, *map(_unless_newer, _of_homes(hermes, jobs))]
    except ImportError as error:
        return [*of_host, Finding("host", f"nothing else could be checked: {error}", "see above")]


def _unless_newer(finding: Finding) -> Finding:
    """A file of a newer format is sound, so the advice for a damaged one would only lose it."""
    upgrade = "upgrade Upheld and run upheld install, so that every profile has the newest"
    return finding._replace(fix=upgrade) if NEWER in finding.message else finding


def _of_homes(hermes: Hermes, jobs: Sequence[Job]) -> list[Finding]:
    try:
        views, _ = read_boards(hermes, None)
    except RulingError:  # The rulings job reports it.
        views = []
    found = ownership.findings(hermes)
    known = profiles(hermes)
    cards = [card for view in views for card in view.history.cards.values()]
    assignees = {card.assignee for card in cards if card.assignee and card.status != "archived"}
    for name in sorted(assignees - known.keys()):
        message = f"cards are assigned to {name}, which is not a profile here"
        found.append(
            Finding("profiles", message, f"hermes profile create {name}, if Hermes should run them", False)
        )
    for profile in known.values():
        started = max((view.history.last_started.get(profile.name, 0) for view in views), default=0)
        found += _profile(hermes, profile, started, works=profile.name in {*assignees, hermes.profile()})
    return [*found, *(finding for job in jobs for finding in job.findings())]


def _profile(hermes: Hermes, profile: Profile, started: float, *, works: bool) -> Iterator[Finding]:
    who, command = f"profile {profile.name}", f"hermes -p {profile.name}"
    try:
        config = profile.config()
    except ValueError as error:
        yield Finding("settings", str(error), "mend the YAML")
        return
    if not (profile.plugin_folder / "plugin.yaml").is_file():
        fix = f'upheld install, or {command} plugins install "<repository>#plugin" --enable'
        yield Finding("profiles", f"{who} lacks the plugin, so its workers see no rulings", fix, works)
        return
    if not enables(config, PLUGIN):
        yield Finding(
            "profiles", f"{who} has the plugin switched off", f"{command} plugins enable {PLUGIN}", works
        )
        return
    if dig(config, "plugins", "isolation") == "host":
        yield Finding("host", f"{who}: {isolated.PROBLEM}", isolated.FIX.replace("hermes", command), works)
        return
    fix = f"edit plugins.entries.{PLUGIN}.settings in {profile.home / 'config.yaml'}"
    for job in JOBS:
        settings = settings_of(job).parse(written_settings(config, job))
        for problem in dict.fromkeys([*settings.invalid.values(), *settings.unknown]):
            yield Finding("settings", f"{who}: {problem}", fix)
        if enables(config, old := REPLACES[job]):
            message = f"{who} also enables {old}, so Upheld's {job} job stands down"
            yield Finding("plugins", message, f"hermes upheld import, then {command} plugins disable {old}")
        elif not settings.enabled:
            yield Finding("settings", f"{who} has {job}.enabled set to false", fix, False)
        elif works and job == "rulings":
            yield from _hooks(hermes, profile, started)


def _hooks(hermes: Hermes, profile: Profile, started: float) -> Iterator[Finding]:
    try:
        stored = last_run(hermes, profile.name).read().get("at")
        ran = datetime.fromisoformat(stored).timestamp() if stored else 0
    except (StoreError, ValueError, TypeError) as error:
        yield Finding("stores", str(error), f"delete {last_run(hermes, profile.name).path}")
        return
    # A worker that started before the plugin was set up says nothing about it.
    set_up = max(path.stat().st_mtime for path in (profile.plugin_folder, profile.home / "config.yaml"))
    if max(set_up, ran + _START_UP_SECONDS) < started < datetime.now().timestamp() - _START_UP_SECONDS:
        fix = f"look for a load error in {profile.home / 'logs'}"
        yield Finding("hooks", f"the latest worker of profile {profile.name} ran without the hooks", fix)
    elif not ran:
        message = f"no worker of profile {profile.name} has run with the plugin yet"
        yield Finding("hooks", message, "dispatch a card, then run this again", False)
