"""`hermes upheld import`. Exit codes: 0 done, 1 something was too damaged to carry, 2 refused."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...carrying import Outcome
from ...corrections.trust_ladder import import_profile, their_folder
from ...jobs import REPLACES
from ...rulings import Board, RulingError
from ...rulings.precedent_log import Source, import_board
from ...rulings.settings import Settings
from ...storage import StoreError
from ...text import printable
from ..corrections.team import store_of
from ..hermes import PLUGIN, Hermes, enables, written_settings
from ..profiles import Profile, profile_owners, profiles, settle
from ..rulings.boards import board_of
from .old_settings import carry_settings, old_settings

_HEADINGS = {
    "carried": "Carried",
    "clash": "Carried, but look at",
    "left": "Not carried",
    "damaged": "DAMAGED",
}


def run(hermes: Hermes, *, dry_run: bool, as_json: bool) -> int:
    outcomes, steps = carry(hermes, dry_run=dry_run)
    whole = all(each.status != "damaged" for each in outcomes)
    result = {
        "ok": whole,
        "dry_run": dry_run,
        "outcomes": [each._asdict() for each in outcomes],
        "next": steps,
    }
    print(json.dumps(result, indent=2) if as_json else report(outcomes, steps, dry_run=dry_run))
    return 0 if whole else 1


def report(outcomes: Sequence[Outcome], steps: Sequence[str], *, dry_run: bool) -> str:
    lines = ["Dry run: nothing was written."] if dry_run else []
    for status, heading in _HEADINGS.items():
        if own := [f"  {each.message}" for each in outcomes if each.status == status]:
            lines += [f"{'Would carry' if dry_run and status == 'carried' else heading}:", *own]
    if not any(each.status == "carried" for each in outcomes):
        lines.append("Nothing new to carry.")
    if steps:
        lines += ["Upheld's matching jobs stand down until you run:", *(f"  {step}" for step in steps)]
    return printable("\n".join(lines))


def carry(hermes: Hermes, *, dry_run: bool) -> tuple[list[Outcome], list[str]]:
    """What became of each thing, and the commands that finish the switch."""
    outcomes: list[Outcome] = []
    steps: list[str] = []
    logs: dict[tuple[str, str | None], list[Source]] = defaultdict(list)
    if not dry_run:
        settle(profile_owners(hermes))
    for profile in profiles(hermes).values():
        try:
            config = profile.config()
        except ValueError as error:
            outcomes.append(Outcome("damaged", f"profile {profile.name} was skipped: {error}"))
            continue
        outcomes += carry_settings(profile, config, dry_run=dry_run)
        steps += _steps(profile, config)
        settings = Settings.parse(written_settings(config, "rulings"))
        for path in sorted(profile.home.glob("precedent-log/*")):
            board, _, kind = path.name.partition(".")
            if kind == "jsonl" and "scope" in settings.invalid:  # Rulings once merged cannot be parted.
                outcomes.append(Outcome("damaged", f"{path} was skipped: {settings.invalid['scope']}"))
            elif kind == "jsonl" and board:
                owner = profile.name if settings.scope == "profile" else None
                logs[board, owner].append(Source(profile.name, path))
            elif why := _why_left(path):
                outcomes.append(Outcome("left", f"{path}: {why}"))
        ladder = their_folder(profile.home)
        outcomes += import_profile(store_of(hermes, profile.name), ladder, profile.name, dry_run=dry_run)
        if old_settings(config, "engagements") or enables(config, "engagements"):
            message = "Engagements' bindings of open sessions; bind those again with /client"
            outcomes.append(Outcome("left", f"profile {profile.name}: {message}"))
    for (name, owner), sources in logs.items():
        try:
            ours = Board(hermes.store(), name, owner) if dry_run else board_of(hermes, name, owner)
            outcomes += import_board(ours, sources, dry_run=dry_run)
        except (RulingError, StoreError) as error:
            outcomes.append(Outcome("damaged", f"{sources[0].path} was skipped: {error}"))
    return outcomes, steps


def _steps(profile: Profile, config: Mapping[str, Any]) -> list[str]:
    """Upheld first: a profile that had neither plugin would be left with no rules at all."""
    command = f"hermes -p {profile.name} plugins"
    steps = [f"{command} disable {old}" for old in REPLACES.values() if enables(config, old)]
    if not steps or enables(config, PLUGIN):
        return steps
    how = f"enable {PLUGIN}" if profile.plugin_folder.is_dir() else 'install "<repository>#plugin" --enable'
    return [f"{command} {how}", *steps]


def _why_left(path: Path) -> str | None:
    """For the files beside the ruling logs that no log's import accounts for."""
    board, _, kind = path.name.partition(".")
    if kind.startswith("backup-"):
        return "a backup from a repair"
    if kind == "events.torn":
        return "events whose writes never finished"
    if kind == "events.jsonl" and not path.with_name(f"{board}.jsonl").exists():
        return "the events of a board that has no rulings"
    return None
