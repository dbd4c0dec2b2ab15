"""`hermes upheld import`. Exit codes: 0 done, 1 something was too damaged to carry, 2 refused."""

import json
from collections import defaultdict
from collections.abc import Sequence

from ...carrying import Outcome
from ...corrections.store import Store
from ...corrections.trust_ladder import import_profile
from ...jobs import REPLACES
from ...rulings import Board, RulingError
from ...rulings.precedent_log import Source, import_board
from ...rulings.settings import Settings
from ...storage import StoreError
from ...text import printable
from ..hermes import PLUGIN, Hermes, dig, enables
from ..profiles import profiles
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
    for profile in profiles(hermes).values():
        try:
            config = profile.config()
            outcomes += carry_settings(profile, config, dry_run=dry_run)
        except (ValueError, OSError) as error:
            outcomes.append(Outcome("damaged", f"profile {profile.name} was skipped: {error}"))
            continue
        steps += [
            f"hermes -p {profile.name} plugins disable {old}"
            for old in REPLACES.values()
            if enables(config, old)
        ]
        scope = Settings.parse(dig(config, "plugins", "entries", PLUGIN, "settings", "rulings")).scope
        for path in sorted(profile.home.glob("precedent-log/*.jsonl")):
            if "." not in path.stem:
                logs[path.stem, profile.name if scope == "profile" else None].append(
                    Source(profile.name, path)
                )
            elif ".backup-" in path.name:
                outcomes.append(Outcome("left", f"{path}: a backup from a repair"))
        ladder = profile.home / "plugin-data" / "trust-ladder"
        outcomes += import_profile(Store(hermes.store(), profile.name), ladder, profile.name, dry_run=dry_run)
        if old_settings(config, "engagements") or enables(config, "engagements"):
            message = "Engagements' bindings of open sessions; bind those again with /client"
            outcomes.append(Outcome("left", f"profile {profile.name}: {message}"))
    for (name, owner), sources in logs.items():
        try:
            outcomes += import_board(Board(hermes.store(), name, owner), sources, dry_run=dry_run)
        except (RulingError, StoreError) as error:
            outcomes.append(Outcome("damaged", f"{sources[0].path} was skipped: {error}"))
    return outcomes, steps
