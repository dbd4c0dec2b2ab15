"""Where Hermes keeps its boards under a root."""

import re
from pathlib import Path

BOARD_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


def board_database(root: Path, name: str) -> Path:
    return root / "kanban.db" if name == "default" else root / "kanban" / "boards" / name / "kanban.db"


def board_exists(root: Path, name: str) -> bool:
    """As Hermes sees it: the default board always exists, and another may not have a database yet."""
    if not BOARD_NAME.fullmatch(name):
        return False
    database = board_database(root, name)
    return name == "default" or database.exists() or database.with_name("board.json").exists()


def board_names(root: Path) -> list[str]:
    """The boards that have a database."""
    others = sorted(path.parent.name for path in root.glob("kanban/boards/*/kanban.db"))
    names = dict.fromkeys(["default", *filter(BOARD_NAME.fullmatch, others)])
    return [name for name in names if board_database(root, name).is_file()]


def board_at(database: Path, root: Path) -> str | None:
    """The board whose standard database this is."""
    names = ("default", database.resolve().parent.name)
    return next((name for name in names if board_database(root, name).resolve() == database.resolve()), None)
