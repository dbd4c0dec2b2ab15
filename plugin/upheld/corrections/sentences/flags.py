"""Telling a flag that ends a correction, as in `never run git reset --hard`, from one meant for `/teach`."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from .commands import is_program
from .reading import read

_LAST_FLAG = re.compile(r"(\S+)\s+(?:--|—)([a-z][\w-]*)(?:[ =][^\s`-][^\s`]*)?$")
_BEFORE_A_FLAG = (
    "with",
    "without",
    "use",
    "using",
    "pass",
    "add",
    "no",
    "not",
    "never",
    "or",
    "and",
    "the",
    "of",
)


def stray_flag(text: str, own_flags: Sequence[str]) -> str:
    """The last flag, if nothing in the sentence could own it, or if it is a slip for one of `own_flags`."""
    if not (found := _LAST_FLAG.search(text[-200:])) or text.endswith("."):
        return ""
    before, flag = found[1].lower(), f"--{found[2]}"
    if before in _BEFORE_A_FLAG or text.count("`") % 2:
        return ""
    is_slip = flag not in own_flags and get_close_matches(flag, own_flags, cutoff=0.85)
    if is_slip or before.endswith("`"):
        return flag
    follows_program = any(is_program(word) for word in text.rpartition(flag)[0].split()[-4:])
    return "" if follows_program or read(text)[0].rung != "reminder" else flag
