"""The measures of a veto, and of the gentler ways to stop or inform a question."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..runs import Row
from ..runs.rows import RIGHT, rightness
from .rates import Rate, mark, rates

_IDS = pd.ArrowDtype(pa.list_(pa.string()))

TITLES = {
    "accuracy": "Right",
    "precision": "Veto precision",
    "recall": "Recall",
    "false_veto_rate": "False vetoes",
    "top3_recall": "Top-3 recall",
    "repeats_sent_back": "Repeats sent back",
    "others_sent_back": "Other questions sent back",
    "repeats_stopped": "Repeats stopped either way",
    "right_ruling_shown": "Right ruling shown",
    "unrelated_shown": "A ruling shown for others",
}


@dataclass(frozen=True)
class Scores:
    precision: Rate
    """Vetoes that named the right ruling, among all vetoes."""
    recall: Rate
    """Covered questions vetoed with the right ruling."""
    false_veto_rate: Rate
    """Uncovered questions that were vetoed."""
    top3_recall: Rate
    """Covered questions with the right ruling among the three best candidates."""

    @classmethod
    def of(cls, found: Mapping[str, Rate]) -> "Scores":
        return cls(*(found[each.name] for each in fields(cls)))

    def precision_at(self, repeats: float) -> float | None:
        """What precision would be if this share of all questions were covered."""
        covered, uncovered = self.recall.total, self.false_veto_rate.total
        if not (covered and uncovered and self.precision.total):
            return None
        of_covered = repeats * (self.precision.total - self.false_veto_rate.hits) / covered
        of_uncovered = (1 - repeats) * self.false_veto_rate.hits / uncovered
        return repeats * self.recall.hits / covered / (of_covered + of_uncovered)


def veto_marks(frame: pd.DataFrame) -> pd.DataFrame:
    """Adds the marks, and `first`, the best candidate. A run without `sent_back` has no marks for it."""
    scored, is_right = frame[RIGHT].notna(), frame[RIGHT].fillna(False).astype(bool)
    covered, uncovered = scored & frame["expected"].notna(), scored & frame["expected"].isna()
    vetoed = frame["observed"].notna()
    first = _firsts(frame["candidates"])
    is_first = (first == frame["expected"].fillna("")) & covered
    marks = frame.drop(columns="candidates").assign(
        first=first,
        accuracy=mark(is_right, scored),
        precision=mark(is_right, scored & vetoed),
        recall=mark(is_right, covered),
        false_veto_rate=mark(vetoed, uncovered),
        top3_recall=mark(_holds(frame["candidates"], frame["expected"]), covered),
    )
    if "sent_back" not in frame:
        return marks.reindex(columns=list(dict.fromkeys([*marks.columns, *TITLES])))
    sent_back = frame["sent_back"].astype(bool)
    return marks.drop(columns="shown").assign(
        repeats_sent_back=mark(sent_back & is_first, covered),
        others_sent_back=mark(sent_back, uncovered),
        repeats_stopped=mark((sent_back | vetoed) & is_first, covered),
        right_ruling_shown=mark(_holds(frame["shown"], frame["expected"]), covered),
        unrelated_shown=mark(frame["shown"].astype(_IDS).list.len().astype(int) > 0, uncovered),
    )


def _firsts(lists: pd.Series) -> "pd.Series[str]":
    """Each list's first id, or an empty text."""
    joined = pc.binary_join(pc.list_slice(pa.array(lists.astype(_IDS)), 0, 1), "")
    firsts: pd.Series[str] = joined.to_pandas().set_axis(lists.index)
    return firsts


def _holds(lists: pd.Series, ids: pd.Series) -> "pd.Series[bool]":
    """Whether each list has its row's id. Arrow does this without making a Python list for each row."""
    items = pa.array(lists.astype(_IDS))
    rows = pc.list_parent_indices(items)
    is_same = pc.equal(pc.list_flatten(items), pa.array(ids.fillna(""), pa.string()).take(rows))
    found = np.zeros(len(lists), dtype=bool)
    found[rows.filter(is_same).to_numpy()] = True
    return pd.Series(found, lists.index).astype(bool)


def score(rows: Iterable[Row]) -> Scores:
    """The rates of some rows of a match run."""
    columns = ["system", "status", "scored", "expected", "observed", "candidates"]
    frame = pd.DataFrame(list(rows), columns=columns).astype({"scored": bool})
    frame["candidates"] = pd.Series([list(ids[:3]) for ids in frame["candidates"]], dtype=_IDS)
    return Scores.of(rates(veto_marks(frame.assign(**{RIGHT: rightness(frame)})), TITLES))
