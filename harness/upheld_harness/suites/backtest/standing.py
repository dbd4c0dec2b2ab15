"""The rulings that one question of a finished backtest met."""

import json
from collections import defaultdict
from typing import Any

from ...runs import Row, Run
from .run import RULINGS


class Standing:
    def __init__(self, run: Run) -> None:
        self._terms: dict[str, list[dict[str, Any]]] = defaultdict(list)
        with (run.folder / RULINGS).open(encoding="utf-8") as file:
            for term in map(json.loads, file):
                self._terms[term["board"]].append(term)

    def at(self, row: Row) -> list[dict[str, Any]]:
        """Oldest first, each with the fields of a `Ruling`."""
        return [
            term
            for term in self._terms[row["board"]]
            if term["since"] <= row["revision"] and (term["until"] is None or row["revision"] < term["until"])
            if term.get("client") in (None, row.get("client"))
            and term.get("profile") in (None, row.get("profile"))
        ]
