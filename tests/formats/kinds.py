"""Each kind of file that the plugin stores, under the constant that holds its format version."""

from fnmatch import fnmatch
from pathlib import Path

SAMPLES = Path(__file__).parent


def _journal(folder):
    return [f"{folder}/{name}" for name in ("current.jsonl", "0*[0-9].jsonl", "0*.totals.json")]


KINDS = {
    "rulings.log:FORMAT": ["boards/*/rulings.jsonl"],
    "storage.chain:_HEAD_FORMAT": ["boards/*/rulings.head"],
    "storage.owners:FORMAT": ["owners/*/*.json", "unowned/*/owner.json"],
    "host.commands.export_file:FORMAT": ["export.json"],
    "rulings.cards:FORMAT": ["boards/*/cards/*.json"],
    "rulings.observations:FORMAT": _journal("boards/*/observations"),
    "rulings.precedent_log:_PROGRESS_FORMAT": ["boards/*/imported.json"],
    "host.rulings.harvest:_DECLINED_FORMAT": ["boards/*/declined.json"],
    "host.profiles:_LAST_RUN_FORMAT": ["profiles/*.json"],
    "corrections.rulebook:FORMAT": ["corrections/*/rules.json", "corrections/*/rules.last-good.json"],
    "corrections.approvals:FORMAT": ["corrections/*/approvals/*/*.json"],
    "corrections.tasks:FORMAT": ["corrections/*/tasks.json"],
    "corrections.ledger:FORMAT": _journal("corrections/*/ledger"),
    "corrections.trust_ladder:_PROGRESS_FORMAT": ["corrections/*/imported.json"],
    "host.corrections.health:_FORMAT": ["corrections/*/last-check.json"],
    "claims.store:VERSION": ["claims/sessions/*.json", "claims/cards/*.json"],
    "claims.log:VERSION": _journal("claims/log"),
    "clients.sessions:FORMAT": ["clients/sessions/*/*.json"],
    "clients.library:FORMAT": [
        "clients/library/.engagements/library.yaml",
        "clients/library/.engagements/snapshots/*.md",
        "clients/library/.engagements/history/*/*.md",
        "clients/library/*/Client.md",
        "clients/library/*/Projects/*.md",
    ],
}


def is_known(name):
    return any(fnmatch(name, pattern) for patterns in KINDS.values() for pattern in patterns)
