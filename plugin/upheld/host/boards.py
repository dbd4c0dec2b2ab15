"""Which board a command or a worker means, chosen as Hermes chooses it."""

import os
from pathlib import Path

from ..rulings import Board, RulingError
from ..rulings.board import BOARD_NAME
from ..rulings.settings import Settings
from .hermes import Hermes


def open_board(hermes: Hermes, explicit: str | None = None) -> Board:
    settings = Settings.parse(hermes.settings("rulings"))
    if "scope" in settings.invalid:  # A guess could read or write another profile's rulings.
        raise RulingError(settings.invalid["scope"])
    profile = hermes.profile() if settings.scope == "profile" else None
    return Board(hermes.store(), board_name(hermes.root(), explicit), profile)


def board_name(root: Path, explicit: str | None = None) -> str:
    named = None if explicit is None else explicit.strip().lower()
    marker = os.environ.get("HERMES_KANBAN_BOARD", "").strip().lower()
    if pin := os.environ.get("HERMES_KANBAN_DB", "").strip():
        owner = _board_at(Path(pin).expanduser().resolve(), root.resolve())
        if not owner and (not marker or named not in (None, marker)):
            raise RulingError(
                f"HERMES_KANBAN_DB is {pin}, which belongs to no known board;"
                " set HERMES_KANBAN_BOARD to its board's name, and give no other --board"
            )
        return named if named is not None else owner or marker
    if named is not None:
        return named
    return next(name for name in (marker, _switched_to(root), "default") if board_exists(root, name))


def board_exists(root: Path, name: str) -> bool:
    if not BOARD_NAME.fullmatch(name):
        return False
    folder = root / "kanban" / "boards" / name
    return name == "default" or (folder / "board.json").exists() or (folder / "kanban.db").exists()


def _board_at(database: Path, root: Path) -> str | None:
    for name, path in (
        ("default", root / "kanban.db"),
        (database.parent.name, root / "kanban" / "boards" / database.parent.name / "kanban.db"),
    ):
        if path.resolve() == database:
            return name
    return None


def _switched_to(root: Path) -> str:
    try:
        return (root / "kanban" / "current").read_text(encoding="utf-8").strip().lower()
    except (OSError, ValueError):
        return ""
