"""Separate a program's options from its operands, the way getopt does."""

from collections.abc import Sequence
from typing import NamedTuple


class Arguments(NamedTuple):
    options: list[tuple[str, str]]
    """Each flag with its value, or with an empty string. `-rf` becomes `-r` and `-f`."""
    operands: list[str]

    def has(self, *flags: str) -> bool:
        return any(flag in flags for flag, _ in self.options)

    def values(self, *flags: str) -> list[str]:
        return [value for flag, value in self.options if flag in flags]


def split(args: Sequence[str], valued: str = "", *, options_first: bool = False) -> Arguments:
    """Split `args`, given the space-separated flags that take a value.

    With `options_first`, everything from the first operand on is an operand, as for `sudo`.
    """
    takes_value = valued.split()
    options: list[tuple[str, str]] = []
    operands: list[str] = []
    rest = iter(args)
    for arg in rest:
        if arg == "--":
            operands.extend(rest)
        elif arg == "-" or not arg.startswith("-"):
            operands.append(arg)
            if options_first:
                operands.extend(rest)
        elif arg.startswith("--"):
            flag, equals, value = arg.partition("=")
            options.append((flag, next(rest, "") if flag in takes_value and not equals else value))
        else:
            for end, letter in enumerate(arg[1:], 2):
                flag = "-" + letter
                if flag in takes_value:
                    options.append((flag, arg[end:] or next(rest, "")))
                    break
                options.append((flag, ""))
    return Arguments(options, operands)
