"""The baseline: precedent-log's word matcher, rebuilt from its description. Any candidate is a veto."""

import re
from collections.abc import Sequence

from upheld.rulings import Ruling

from .prediction import TOP, Predict, Prediction

_WORD = re.compile("[a-z0-9]+")
_STOPWORDS = frozenset(
    _WORD.findall(
        "a an and are as at be been but by can do does for from has have how i in is"
        " it its of on or our should"
        " that the their this to use was we what when where which with would you your"
    )
)


def _strip(word: str) -> str:
    return word[:-1] if len(word) >= 4 and word.endswith("s") else word


def _tokens(text: str) -> set[str]:
    return {_strip(word) for word in _WORD.findall(text.lower()) if word not in _STOPWORDS}


def _overlap(phrase: str, reason: set[str]) -> tuple[float, bool]:
    """The share of the phrase that the reason holds, and whether that is a match."""
    tokens = _tokens(phrase)
    shared = len(tokens & reason)
    return (shared / len(tokens) if tokens else 0.0), shared >= 2 and 5 * shared >= 3 * len(tokens)


def _score(ruling: Ruling, reason: set[str]) -> float | None:
    score, matched = _overlap(ruling.question, reason)
    if ruling.keys:
        # The original refuses to save a key that is not one such word, so here it can never be found.
        keys = [key.strip().lower() for key in ruling.keys]
        matched = all(key not in _STOPWORDS and _strip(key) in reason for key in keys)
    for alias in ruling.also:
        alias_score, alias_matched = _overlap(alias, reason)
        if alias_matched:
            score, matched = max(score, alias_score), True
    return score if matched else None


def _number(ruling: Ruling) -> int:
    digits = re.search(r"\d{1,18}$", ruling.id)
    return int(digits[0]) if digits else 0


def word_matcher(rulings: Sequence[Ruling]) -> Predict:
    def predict(text: str) -> Prediction:
        reason = _tokens(text)
        found = [
            (score, _number(each), each.id) for each in rulings if (score := _score(each, reason)) is not None
        ]
        best = sorted(found, reverse=True)[:TOP]
        if not best:
            return Prediction("pass", reason="no ruling's keys or words match")
        return Prediction(
            "veto", [id for *_, id in best], f"holds {best[0][0]:.0%} of the saved question's words"
        )

    return predict
