"""The scripted answer to the plugin's judge."""

import json
from collections.abc import Sequence

from upheld.rulings.matching.controls import CONTROLS
from upheld.rulings.matching.judge import cases_in

from .format import Judge


def judge_reply(judge: Judge | None, messages: Sequence[dict[str, str]]) -> str:
    """Unless the step says otherwise, no ruling settles the question.

    The plugin believes only a judge that gets its control questions right, so those are looked up.
    """
    if judge and judge.reply is not None:
        return judge.reply
    known = {control.request: control.settled_by for control in CONTROLS}
    verdict = judge.settles if judge else None
    return json.dumps({case.number: known.get(case.request, verdict) for case in cases_in(messages)})
