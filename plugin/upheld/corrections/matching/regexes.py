"""Searching for a regex without backtracking.

`re` cannot be interrupted, and `git.*push.*--force` keeps it busy for seconds on a long command. So `re` only
parses here. A set of positions in the text is one big integer, and each piece of the pattern, from last to
first, turns "where the rest can start" into "where this can start" for all positions at once. Bit `k` is
the position `k` characters before the end, so a step back is a shift to the left.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from time import thread_time
from typing import Any

from ...shell import MAX_LENGTH
from ..rule import RuleError

MAX_PATTERN = 1000
SECONDS = 0.025
"""Processor time for all the searches of one call."""

# The standard library has no public way to read a pattern's structure.
_parser, _compiler = import_module("re._parser"), import_module("re._compiler")

_Test = Callable[[str], object]
_Step = Callable[["_Search", int], int]
_WORD, _ASCII_WORD, _NEWLINE = (
    re.compile(r"\w").match,
    re.compile(r"\w", re.ASCII).match,
    re.compile("\n").match,
)


class OutOfTime(Exception):
    """The call's time for searching is used up."""


class Budget:
    """Time is counted only while searching, and only while this thread runs."""

    def __init__(self) -> None:
        self.seconds = SECONDS


class Regex:
    def __init__(self, pattern: str, ignore_case: bool) -> None:
        if len(pattern) > MAX_PATTERN:
            raise RuleError(f"a regex may have at most {MAX_PATTERN} characters")
        try:
            flags = re.compile(pattern, re.IGNORECASE if ignore_case else 0).flags
            tree = _parser.parse(pattern, flags)
            self._step = _sequence(tree, flags)
        except (re.error, RecursionError, OverflowError) as error:
            raise RuleError(f"/{pattern}/ is not a valid regex: {error}") from None
        self._folded = bool(flags & re.IGNORECASE)
        self._needles = [each.casefold() if self._folded else each for each in _needles(tree)]

    def find(self, text: str, budget: Budget) -> int | None:
        """Where the first match starts, within the first `MAX_LENGTH` characters."""
        text = text[:MAX_LENGTH]
        if not any(map((text.casefold() if self._folded else text).__contains__, self._needles)):
            return None
        search = _Search(text, thread_time() + budget.seconds)
        try:
            starts = self._step(search, search.everywhere)
        finally:
            budget.seconds = search.deadline - thread_time()
        return len(text) + 1 - starts.bit_length() if starts else None


@lru_cache(maxsize=2048)
def regex(pattern: str, ignore_case: bool = False) -> Regex:
    """Raises RuleError for a pattern that is invalid, or that only backtracking can match."""
    return Regex(pattern, ignore_case)


def _needles(tree: Any) -> list[str]:
    """Texts of which every match holds at least one. Most calls hold none, and need no search."""
    runs = "".join(chr(value) if op.name == "LITERAL" else "\0" for op, value in tree).split("\0")
    choices = [[max(runs, key=len)]]
    for op, value in tree:
        if op.name == "BRANCH":
            choices.append([needle for branch in value[1] for needle in _needles(branch)])
        elif op.name == "SUBPATTERN" and not value[1]:
            choices.append(_needles(value[3]))
    return max(choices, key=lambda needles: min(map(len, needles)))


class _Search:
    def __init__(self, text: str, deadline: float) -> None:
        self.deadline = deadline
        self.check_time()
        self.everywhere = (2 << len(text)) - 1
        self.start = 1 << len(text)
        self._text = text
        self._alphabet = set(text)
        self._masks: dict[_Test, int] = {}

    def check_time(self) -> None:
        if thread_time() > self.deadline:
            raise OutOfTime

    def after(self, test: _Test) -> int:
        """The positions just after each character that passes the test."""
        if test not in self._masks:
            self.check_time()
            digits = {ord(char): 49 if test(char) else 48 for char in self._alphabet}
            self._masks[test] = int("0" + self._text.translate(digits), 2)
        return self._masks[test]


def _sequence(tree: Any, flags: int) -> _Step:
    steps = [_piece(op, value, flags) for op, value in reversed(list(tree))]

    def step(search: _Search, ends: int) -> int:
        for each in steps:
            if not (ends := each(search, ends)):
                break
        return ends

    return step


def _piece(op: Any, value: Any, flags: int) -> _Step:
    if test := _character(op, value, flags):
        return lambda search, ends: (ends & search.after(test)) << 1
    if op.name == "SUBPATTERN":
        return _sequence(value[3], (flags | value[1]) & ~value[2])
    if op.name == "BRANCH":
        return _either([_sequence(branch, flags) for branch in value[1]])
    if op.name in ("MAX_REPEAT", "MIN_REPEAT"):
        return _repeat(value[0], value[1], value[2], flags)
    if op.name == "AT":
        return lambda search, ends: ends & _anchor(value.name, flags, search)
    if op.name in ("ASSERT", "ASSERT_NOT"):
        inner, behind = _sequence(value[1], flags), value[1].getwidth()[0] if value[0] < 0 else 0
        flip = -1 if op.name == "ASSERT_NOT" else 0
        return lambda search, ends: ends & ((inner(search, search.everywhere) >> behind) ^ flip)
    if op.name == "FAILURE":
        return lambda search, ends: 0
    raise RuleError("a regex with a backreference, a condition, an atomic group or `*+` has no time limit")


def _character(op: Any, value: Any, flags: int) -> _Test | None:
    if op.name not in ("LITERAL", "NOT_LITERAL", "ANY", "IN"):
        return None
    return _test(op, tuple(value) if op.name == "IN" else value, flags)


@lru_cache(maxsize=1024)  # Equal pieces share one test, and so one mask.
def _test(op: Any, value: Any, flags: int) -> _Test:
    test: _Test = _compiler.compile(_parser.SubPattern(_parser.State(), [(op, value)]), flags).match
    return test


def _either(branches: list[_Step]) -> _Step:
    def step(search: _Search, ends: int) -> int:
        starts = 0
        for branch in branches:
            starts |= branch(search, ends)
        return starts

    return step


def _repeat(least: int, most: int, tree: Any, flags: int) -> _Step:
    once = _sequence(tree, flags)
    test = _character(tree[0][0], tree[0][1], flags) if len(tree) == 1 and most == _parser.MAXREPEAT else None

    def step(search: _Search, ends: int) -> int:
        for _ in range(least):
            search.check_time()
            if not (ends := once(search, ends)):
                return 0
        if test:  # The carry of an addition runs through a whole stretch of matching characters.
            mask = search.after(test)
            return (((ends & mask) + mask) ^ mask) | ends
        fresh = ends
        for _ in range(most - least):
            search.check_time()
            if not (fresh := once(search, fresh) & ~ends):
                break
            ends |= fresh
        return ends

    return step


def _anchor(name: str, flags: int, search: _Search) -> int:
    lines = flags & re.MULTILINE and not name.endswith("STRING")
    if "BEGINNING" in name:
        return search.start | (search.after(_NEWLINE) if lines else 0)
    if name == "AT_END":
        return 1 | (search.after(_NEWLINE) & (-1 if lines else 1)) << 1
    if name == "AT_END_STRING":
        return 1
    words = search.after(_ASCII_WORD if flags & re.ASCII else _WORD)
    return words ^ (words << 1) ^ (-1 if name == "AT_NON_BOUNDARY" else 0)
