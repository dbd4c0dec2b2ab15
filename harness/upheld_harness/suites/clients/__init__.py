"""Lookup and binding, scored on labelled cases. docs/clients.md describes them."""

from ...runs import Row
from ..labelled import Measure, Suite
from .baseline import baseline
from .case import AMBIGUOUS, AUTOMATIC, NONE, ClientCase
from .plugin import upheld

__all__ = ["SUITE", "ClientCase"]


def _is_automatic(row: Row) -> bool:
    return bool(row["text"].startswith(AUTOMATIC))


def _is_right(row: Row) -> bool:
    return bool(row["observed"] == row["expected"])


def _picks_wrongly(row: Row) -> bool:
    return row["observed"] not in (NONE, AMBIGUOUS) and not _is_right(row)


SUITE = Suite(
    "clients",
    ClientCase,
    {"upheld": upheld, "baseline": baseline},
    {
        "recall": Measure("Record found", _is_right, lambda row: row["expected"] not in (NONE, AMBIGUOUS)),
        "ambiguity_reported": Measure(
            "Ambiguity reported", _is_right, lambda row: row["expected"] == AMBIGUOUS
        ),
        "wrong_binding_rate": Measure("Wrong automatic bindings", _picks_wrongly, _is_automatic),
    },
)
