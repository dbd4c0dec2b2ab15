"""The measures of a veto, and of the gentler ways to stop or inform a question."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields

import pandas as pd
import pyarrow as pa

from ..runs import Row
from ..runs.rows import RIGHT, rightness
from .rates import Rate, mark, rates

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
    candidates = [_item(frame["candidates"], position) for position in range(3)]
    is_expected = [(each == frame["expected"].fillna("")) & covered for each in candidates]
    marks = frame.drop(columns="candidates").assign(
        first=candidates[0],
        accuracy=mark(is_right, scored),
        precision=mark(is_right, scored & vetoed),
        recall=mark(is_right, covered),
        false_veto_rate=mark(vetoed, uncovered),
        top3_recall=mark(is_expected[0] | is_expected[1] | is_expected[2], covered),
    )
    if "sent_back" not in frame:
        return marks.reindex(columns=list(dict.fromkeys([*marks.columns, *TITLES])))
    sent_back = frame["sent_back"].astype(bool)
    is_shown = [(_item(frame["shown"], position) == frame["expected"].fillna("")) for position in range(3)]
    return marks.drop(columns="shown").assign(
        repeats_sent_back=mark(sent_back & is_expected[0], covered),
        others_sent_back=mark(sent_back, uncovered),
        repeats_stopped=mark((sent_back | vetoed) & is_expected[0], covered),
        right_ruling_shown=mark(is_shown[0] | is_shown[1] | is_shown[2], covered),
        unrelated_shown=mark(_item(frame["shown"], 0) != "", uncovered),
    )


def _item(lists: pd.Series, position: int) -> "pd.Series[str]":
    """Each list's item at this position, or an empty text."""
    ids = lists.astype(pd.ArrowDtype(pa.list_(pa.string())))
    items = ids[ids.list.len() > position].list[position]
    found: pd.Series[str] = items.reindex(lists.index).fillna("").astype(str)
    return found


def score(rows: Iterable[Row]) -> Scores:
    """The rates of some rows of a match run."""
    columns = ["system", "status", "scored", "expected", "observed", "candidates"]
    frame = pd.DataFrame(list(rows), columns=columns).astype({"scored": bool})
    return Scores.of(rates(veto_marks(frame.assign(**{RIGHT: rightness(frame)})), TITLES))
