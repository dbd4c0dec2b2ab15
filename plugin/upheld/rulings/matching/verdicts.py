"""Reading the judge's reply. Models are asked for one JSON object, and often give something near it."""

import json
import re
from collections.abc import Iterator

Verdicts = dict[int, str | None]
"""By the case's number: the id of the ruling that settles it, or None."""

_MAX_REPLY = 50_000
_MAX_VALUES = 200
_END_OF_THOUGHT = re.compile(r"(?i)</(?:think|thinking|reasoning)>")
_NOTHING = ("", "null", "none", "nil", "n/a", "no", "false")
_ID_FIELDS = ("ruling", "ruling_id", "settled_by", "id", "answer", "verdict")
# `"1": P-1,` or `Case 2: none` or `| 3 | P-2 |`. The value must end its clause, since
# "3: P-1 does not apply" is no verdict.
_PAIR = re.compile(
    r"(?im)(?<![\w.-])(\d{1,2})[\"'*]*[ \t]*(?:[:=.)|→]|->|[-—–])[ \t\"'*<`]*"
    r"([a-z]{1,3}[-‐‑–]?\d+|null|none|nil|n/a)"
    r"[\"'*>`]*[ \t\r]*(?=$|[,;.}|(#]|//|[-—–] )"
)
_DECODER = json.JSONDecoder(strict=False)


def read_verdicts(reply: str, cases: int) -> Verdicts | None:
    """The last complete set of verdicts in `reply`, since some models think aloud first."""
    text = _END_OF_THOUGHT.split(str(reply)[-_MAX_REPLY:])[-1]
    if "<think" in text:  # Cut off while it was still thinking.
        return None
    values = list(_json_values(text))
    pairs = {int(number): _id(said) for number, said in _PAIR.findall(text)}
    for verdicts in (*map(_verdicts, reversed(values)), _verdicts(values), pairs):
        if verdicts and verdicts.keys() == set(range(1, cases + 1)):
            return verdicts
    return None


def _json_values(text: str) -> Iterator[object]:
    end = 0
    for opening in list(re.finditer(r"[{\[]", text))[-_MAX_VALUES:]:
        if opening.start() >= end:
            try:
                value, end = _DECODER.raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                continue
            yield value


def _verdicts(value: object) -> Verdicts | None:
    """From an object by number, a list in order or a list of objects; any of them under one wrapping key."""
    if (
        isinstance(value, dict)
        and len(value) == 1
        and isinstance(inner := next(iter(value.values())), dict | list)
    ):
        value = inner
    if isinstance(value, list):
        value = {
            str(each.get("case", at)) if isinstance(each, dict) else str(at): each
            for at, each in enumerate(value, 1)
        }
    if not isinstance(value, dict):
        return None
    try:
        return {int(re.sub(r"(?i)^case[ _]?", "", str(number))): _id(said) for number, said in value.items()}
    except (ValueError, TypeError):
        return None


def _id(said: object) -> str | None:
    if isinstance(said, dict):
        said = next((said[field] for field in _ID_FIELDS if field in said), said)
    if said is None or said is False:
        return None
    if not isinstance(said, str):
        raise ValueError(said)
    return None if said.strip().lower() in _NOTHING else said.strip()
