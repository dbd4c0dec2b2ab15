"""Keeping likely secrets out of records, their history, and what agents and pages are shown."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..masking import may_hold_secret
from .errors import NotebookError

WITHHELD = "<likely secret withheld>"

_MAX_PER_LINE = 20
_CUE = re.compile(r"pw|login|pin|code|cv[vc]|\d{4}[ -]?\d{4}[ -]?\d{4}|\d{6}[ -]\d{5}")
_PRIVATE_KEY: re.Pattern[str] = re.compile(r"-----(BEGIN|END) [A-Z ]*PRIVATE KEY")
_KEY_BODY: re.Pattern[str] = re.compile(r"\s*(?:[A-Za-z0-9+/=]*|[\w-]+: .*)\s*")


def withheld(lines: Sequence[str]) -> list[str]:
    """The same lines, each likely secret replaced by `WITHHELD`."""
    result, in_key = [], False
    columns: list[int] = []
    for above, line in pairwise(["", *lines]):
        columns = (columns or _password_columns(above, line)) if "|" in line else []
        if mark := _PRIVATE_KEY.search(line):
            line, in_key = line[: mark.start()] + WITHHELD, mark[1] == "BEGIN"
        elif in_key and _KEY_BODY.fullmatch(line):
            line = WITHHELD if line.strip() else line
        else:
            in_key = False
            line = _without(line, _secrets(line, above, columns))
        result.append(line)
    return result


def secret_lines(lines: Sequence[str]) -> list[int]:
    pairs = enumerate(zip(lines, withheld(lines), strict=True), 1)
    return [number for number, (line, shown) in pairs if line != shown]


def refuse_secrets(text: str, where: str) -> None:
    """The error says where the secret is, and does not repeat it."""
    if WITHHELD in text:
        message = (
            f"{where} holds {WITHHELD}, which would overwrite the real text. Edit the other lines singly."
        )
        raise NotebookError("invalid_op", message, reason="withheld_text", field=where)
    if found := secret_lines(text.splitlines()):
        message = (
            f"Line {found[0]} of {where} looks like a password, key or card number. Nothing was written."
            " Say where it is kept instead, such as the name of its entry in a password manager."
        )
        raise NotebookError("invalid_op", message, reason="likely_secret", field=where, line=found[0])


def _without(line: str, secrets: Sequence[str]) -> str:
    if not secrets:
        return line
    if len(secrets) > _MAX_PER_LINE or not all(secret in line for secret in secrets):
        return WITHHELD
    return re.sub("|".join(map(re.escape, sorted(secrets, key=len, reverse=True))), WITHHELD, line)


def _secrets(line: str, above: str, columns: Sequence[int]) -> list[str]:
    follows_label = above.rstrip("*_ ").lower().endswith(("password:", "passphrase:", "passcode:"))
    if not (columns or follows_label or may_hold_secret(line) or _CUE.search(line.lower())):
        return []
    from . import secret_shapes  # Slow to compile, and most records have no line that gets this far.

    line = line.replace(WITHHELD, "<>")
    found = [*secret_shapes.secrets_in(line), *secret_shapes.secrets_under(line, columns)]
    return list(dict.fromkeys([*found, *(secret_shapes.secret_alone(line) if follows_label else ())]))


def _password_columns(heading: str, line: str) -> list[int]:
    if "-" not in line or line.strip("|:- ") or not any(cue in heading.lower() for cue in ("pass", "pw")):
        return []
    from .secret_shapes import password_columns

    return password_columns(heading)
