"""A user's own matcher."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout

from pydantic import BaseModel, ConfigDict, FiniteFloat, ValidationError

from upheld.rulings import Ruling
from upheld.rulings.matching import Outcome

from ...errors import describe
from ..functions import Function
from .prediction import Predict, Prediction, System


class _Answer(BaseModel):
    model_config = ConfigDict(extra="forbid")
    outcome: Outcome
    candidates: list[str] = []
    reason: str = ""
    confidence: FiniteFloat | None = None
    sent_back: bool = False


def custom_system(function: Function) -> System:
    """`function(text, rulings)` returns a ruling's id to veto, None to pass, or the fields of `_Answer`."""

    def load(rulings: Sequence[Ruling]) -> Predict:
        given = [{**each.shown(), "keys": list(each.keys), "also": list(each.also)} for each in rulings]
        ids = {each.id for each in rulings}

        def predict(text: str) -> Prediction:
            with redirect_stdout(sys.stderr):  # Its prints must not end up inside `--json`.
                return _prediction(function(text, list(given)), ids)

        return predict

    return load


def _prediction(returned: object, ids: set[str]) -> Prediction:
    if returned is None:
        returned = {"outcome": "pass"}
    elif isinstance(returned, str):
        returned = {"outcome": "veto", "candidates": [returned]}
    elif not isinstance(returned, Mapping):
        raise ValueError(f"returned a {type(returned).__name__}; expected a ruling's id, None or a dict")
    try:
        answer = _Answer.model_validate(returned)
    except ValidationError as error:
        raise ValueError(describe(error)) from None
    if unknown := [id for id in answer.candidates if id not in ids]:
        raise ValueError(f"named {unknown[0]}, which is not on the board")
    if answer.outcome == "veto" and not answer.candidates:
        raise ValueError("a veto needs its ruling as the first of `candidates`")
    if answer.sent_back and not (answer.outcome == "suggest" and answer.candidates):
        raise ValueError("`sent_back` goes with the outcome `suggest` and at least one candidate")
    return Prediction(
        answer.outcome, answer.candidates, answer.reason, answer.confidence, sent_back=answer.sent_back
    )
