"""Where one board's rulings, vetoes and observations are stored."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..kanban.boards import BOARD_NAME
from ..storage import file_name
from ..storage.owners import ALL
from .cards import CardVetoes
from .log import RulingLog
from .observations import Observations
from .ruling import RulingError

if TYPE_CHECKING:
    from .trail import Trail


class Board:
    """`store` is the plugin's data folder. With a `profile`, the rulings are that profile's alone.

    The name `ALL` stands for the rulings that hold on every board.
    """

    def __init__(
        self, store: Path, name: str, profile: str | None = None, on_change: Callable[[], None] | None = None
    ) -> None:
        if name != ALL and not BOARD_NAME.fullmatch(name):
            raise RulingError(f"{name!r} is not a board name: use up to 64 of a-z, 0-9, `-` and `_`")
        own = Path() if profile is None else Path("profiles", file_name(profile))
        folder = store / "boards" / name / own
        shared = RulingLog(store / "boards" / ALL / own / "rulings.jsonl", ALL, None, on_change, profile)
        self._owner = profile, on_change
        self.store = store
        self.name = name
        self.profile = profile
        self.folder = folder
        self.log = (
            shared if name == ALL else RulingLog(folder / "rulings.jsonl", name, shared, on_change, profile)
        )
        self.vetoes = CardVetoes(folder / "cards")
        self.observations = Observations(folder / "observations", name)

    @cached_property
    def trail(self) -> "Trail":
        from .trail import Trail  # Most workers never need it.

        return Trail(self.folder / "cards")

    def all_boards(self) -> "Board":
        return Board(self.store, ALL, *self._owner)


def stored_names(store: Path) -> list[tuple[str, str | None]]:
    """Each board that has a folder, alone and with each profile that keeps rulings of its own there."""
    found: list[tuple[str, str | None]] = []
    for folder in sorted(store.glob("boards/*/")):
        if BOARD_NAME.fullmatch(folder.name):
            profiles = sorted(path.name for path in folder.glob("profiles/*/"))
            found += [(folder.name, profile) for profile in (None, *profiles)]
    return found
