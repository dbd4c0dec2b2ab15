"""Read the arguments of `find`."""

from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from .model import MAX_PATH

_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_NEGATIONS = ("!", "-not")


def roots(args: Sequence[str]) -> list[str]:
    """The folders searched."""
    rest = dropwhile(lambda arg: arg in ("-H", "-L", "-P", "-E", "-x"), args)
    return list(takewhile(lambda arg: not arg.startswith(("-", "(", "!")), rest)) or ["."]


def selection(args: Sequence[str]) -> list[str]:
    """Globs that cover whatever is found. Only plain `-name` tests narrow them."""
    names = [value for flag, value in pairwise(args) if flag == "-name"]
    alternatives = sum(arg in ("-o", "-or") for arg in args)
    negated = any(flag in _NEGATIONS and test in ("-name", "(") for flag, test in pairwise(args))
    folders = roots(args)
    too_many = len(folders) * sum(len(name) + 1 for name in names) > MAX_PATH or len(names) > 16
    if negated or too_many or len(names) <= alternatives or "-prune" in args:
        names = ["*"]
    return [f"{folder.rstrip('/')}/**/{name}" for folder in folders for name in names]


def separate_actions(args: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    """The arguments that are find's own, and the command of each `-exec`."""
    own: list[str] = []
    actions: list[list[str]] = []
    rest = iter(args)
    for arg in rest:
        if arg not in _ACTIONS:
            own.append(arg)
            continue
        words: list[str] = []
        for word in rest:
            if word == ";" or (word == "+" and words[-1:] == ["{}"]):
                break
            words.append(word)
        actions.append(words)
    return own, actions
