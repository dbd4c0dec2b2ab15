"""Where one board's rulings, vetoes and observations are stored."""

from pathlib import Path

from ..kanban.boards import BOARD_NAME
from ..storage import file_name
from .cards import CardVetoes
from .log import RulingLog
from .observations import Observations
from .ruling import RulingError


class Board:
    """`store` is the plugin's data folder. With a `profile`, the rulings are that profile's alone."""

    def __init__(self, store: Path, name: str, profile: str | None = None) -> None:
        if not BOARD_NAME.fullmatch(name):
            raise RulingError(f"{name!r} is not a board name: use up to 64 of a-z, 0-9, `-` and `_`")
        shared = store / "boards" / name
        folder = shared if profile is None else shared / "profiles" / file_name(profile)
        self.store = store
        self.name = name
        self.folder = folder
        self.log = RulingLog(folder / "rulings.jsonl", name)
        self.vetoes = CardVetoes(folder / "cards")
        self.observations = Observations(folder / "observations", name)
