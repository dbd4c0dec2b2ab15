"""Which board a command or a worker means, chosen as Hermes chooses it."""

import os
from pathlib import Path

from ...kanban import board_at, board_database, board_exists, board_names
from ...rulings import Board, RulingError
from ...rulings.board import stored_names
from ...rulings.settings import Settings
from ..hermes import Hermes
from ..profiles import board_owners, profile_owners, settle


def open_board(hermes: Hermes, explicit: str | None = None) -> Board:
    settings = Settings.parse(hermes.settings("rulings"))
    if "scope" in settings.invalid:  # A guess could read or write another profile's rulings.
        raise RulingError(settings.invalid["scope"])
    profile = hermes.profile() if settings.scope == "profile" else None
    return board_of(hermes, board_name(hermes.root(), explicit), profile)


def board_of(hermes: Hermes, name: str, profile: str | None) -> Board:
    """The rulings of the board that has this name now, and not those of an earlier one."""

    def follow_hermes() -> None:
        if name != "default":
            settle(board_owners(hermes), name)
        if profile:
            settle(profile_owners(hermes), profile)

    board = Board(hermes.store(), name, profile, follow_hermes)
    follow_hermes()
    return board


def stored_boards(hermes: Hermes, only: str | None = None) -> list[Board]:
    """One board's stores, or those of all, whichever profile they belong to."""
    name = None if only is None else board_name(hermes.root(), only)
    names = [each for each in stored_names(hermes.store()) if name in (None, each[0])]
    if name is not None and not names and not board_exists(hermes.root(), name):
        raise RulingError(f"Hermes has no board named {only!r}")
    return [board_of(hermes, *each) for each in names]


def board_databases(hermes: Hermes, only: str | None = None) -> dict[str, Path]:
    """The database of one board, or of all."""
    root = hermes.root()
    found = {name: board_database(root, name) for name in board_names(root)}
    pin = Path(os.environ.get("HERMES_KANBAN_DB", "").strip()).expanduser()
    if pin.name and not board_at(pin, root):
        found = {board_name(root): pin}
    if only is None:
        return found
    name = board_name(root, only)
    if name not in found and not board_exists(root, name):
        raise RulingError(f"Hermes has no board named {only!r}")
    return {name: found[name]} if name in found else {}


def board_name(root: Path, explicit: str | None = None) -> str:
    named = None if explicit is None else explicit.strip().lower()
    marker = os.environ.get("HERMES_KANBAN_BOARD", "").strip().lower()
    if pin := os.environ.get("HERMES_KANBAN_DB", "").strip():
        owner = board_at(Path(pin).expanduser(), root)
        if not owner and (not marker or named not in (None, marker)):
            raise RulingError(
                f"HERMES_KANBAN_DB is {pin}, which belongs to no known board;"
                " set HERMES_KANBAN_BOARD to its board's name, and give no other --board"
            )
        return named if named is not None else owner or marker
    if named is not None:
        return named
    return next(name for name in (marker, _switched_to(root), "default") if board_exists(root, name))


def _switched_to(root: Path) -> str:
    try:
        return (root / "kanban" / "current").read_text(encoding="utf-8").strip().lower()
    except (OSError, ValueError):
        return ""
