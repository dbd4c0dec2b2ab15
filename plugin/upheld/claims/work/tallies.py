"""Reading a test run's result from its output, whatever started it.

Most runners end with a tally: numbers beside words such as "passed" and "failures", and little else on the
line. One reader takes all of those, so a runner that is not named anywhere is usually read too.
"""

import re
from collections import Counter
from typing import NamedTuple

from ..patterns import kind_of, pattern

_CUE = re.compile("pass|fail|test|ok|error|example|skipped|%]|selected|collected|no tasks")
_OUTCOME = re.compile("pass|fail|error|skip|succe|ok|assert|selected")
_LABEL = re.compile(r"^(?:\[[\w :.-]{1,30}\]|(?!Tasks:)[\w@/.:-]{1,60}(?::| +\|)) +")
_TIMING = r"\([^()]*\)|\d[\d.:]* ?(?:ms|s|m|secs?|seconds?|%)?|\S+\.dll| -+ in \S+$"
_FIRST_WORD = re.compile(r"[^a-z_(]*([a-z_]+)")
_MAX_LINE = 300


class Tally(NamedTuple):
    line: str
    passed: int
    failed: int
    skipped: int
    part: bool = False
    """It counts files, or one class of a run that has its own total."""


class Summary(NamedTuple):
    line: str
    """The one that best shows the result."""
    failed: bool
    tallies: tuple[Tally, ...] = ()
    empty: bool = False
    """No test ran."""

    @property
    def passed(self) -> int | None:
        counted = [tally.passed for tally in self.tallies if not tally.part]
        return sum(counted) if counted else None


def read_summary(output: str, *, last_only: bool = False) -> Summary | None:
    """With `last_only`, the output holds several runs of the same tests, and the last one counts."""
    tallies: list[Tally] = []
    labelled: list[Tally] = []  # After a prefix such as "web:test:". Beside a bare tally, these are logs.
    marks: dict[str, str] = {}
    ran, previous = None, ""
    for line in map(str.strip, output.splitlines()):
        if len(line) > _MAX_LINE or not _CUE.search(line.lower()):
            continue
        bare = _LABEL.sub("", line, 1)
        follows = bool(tallies) and previous == tallies[-1].line and not line.startswith("Found")
        if bare.startswith("Ran ") and (started := re.match(r"(Ran (\d{1,9}) tests?) in ", bare)):
            ran = started
        elif bare.startswith(("OK", "FAILED")) and (tally := _verdict(bare, ran)):
            tallies.append(tally)
            ran = None
        elif tally := _tally(line, line.lower(), follows):
            tallies.append(tally)
        elif bare != line and (tally := _tally(line, bare.lower(), False)):
            labelled.append(tally)
        elif mark := pattern("mark").match(line):
            marks.setdefault(kind_of(mark), line)
        previous = line
    tallies = tallies or labelled or _go_tallies(output, marks)
    return _summary(tallies[-1:] if last_only else tallies, marks)


def _go_tallies(output: str, marks: dict[str, str]) -> list[Tally]:
    """Go prints no total. Its subtests are indented, and people count them, their parents, or both."""
    named, subtests = output.count("--- PASS"), output.count(" --- PASS")
    if not named or "pass" not in marks:
        return []
    return [
        Tally(marks["pass"], named - subtests, 0, 0),
        *(Tally(marks["pass"], count, 0, 0, True) for count in (named, subtests)),
    ]


def _summary(tallies: list[Tally], marks: dict[str, str]) -> Summary | None:
    ordered = sorted(tallies, key=lambda tally: not tally.part)
    if failures := [tally for tally in ordered if tally.failed]:
        return Summary(failures[-1].line, True, tuple(tallies))
    if line := marks.get("failed") or (None if tallies else marks.get("fail")):
        return Summary(line, True, tuple(tallies))
    if passes := [tally for tally in ordered if tally.passed]:
        return Summary(passes[-1].line, False, tuple(tallies))
    if "pass" in marks:
        return Summary(marks["pass"], False)
    counted = [
        tally for tally in tallies if not tally.line.endswith(" 0 fail")
    ]  # Its passes are on another line.
    if line := counted[-1].line if counted else marks.get("empty"):
        return Summary(line, False, tuple(tallies), empty=True)
    return None


def _verdict(line: str, ran: re.Match[str] | None) -> Tally | None:
    """unittest's last line, or the "OK (5 tests)" of JUnit and PHPUnit."""
    if ran is None:
        counted = re.fullmatch(r"OK \((\d{1,9}) tests?\b.*\)", line)
        return Tally(line, int(counted[1]), 0, 0) if counted else None
    if not re.fullmatch(r"(?:OK|FAILED)(?: \(.*\))?", line):
        return None
    counts = Counter({name.strip(): int(number) for name, number in re.findall(r"([a-z ]+)=(\d{1,9})", line)})
    failed = max(counts["failures"] + counts["errors"], line.startswith("FAILED"))
    skipped = counts["skipped"] + counts["expected failures"]
    return Tally(f"{ran[1]} … {line}", max(int(ran[2]) - failed - skipped, 0), failed, skipped)


def _tally(line: str, low: str, follows_a_tally: bool) -> Tally | None:
    if not _OUTCOME.search(low) or not (counts := _counts(low)):
        return None
    is_phpunit = "total" in counts and "assertions" in low
    # A line of only errors or skips is a linter's, unless it is timed like pytest's or ends a runner's tally.
    is_a_runner_s = counts.keys() - {"other", "total"} and (
        follows_a_tally or re.search(r" in \d[\d.]*s\b", low)
    )
    if not ("passed" in counts or "failed" in counts or is_phpunit or is_a_runner_s):
        return None
    failed = max(counts["failed"] + counts["errors"], counts["missing"])
    passed = counts.get("passed", max(counts["total"] - failed - counts["skipped"], 0))
    is_part = re.search(r"test (?:suites|files)|time elapsed|^suites", low)
    return Tally(line.strip("= "), passed, failed, counts["skipped"], bool(is_part))


def _counts(low: str) -> Counter[str] | None:
    """By what each number counts, if the line holds little else."""
    first = _FIRST_WORD.match(low)  # Rules out nearly every other line, at little cost.
    if first and not pattern("tally filler").fullmatch(first[1]) and ".dll" not in low:
        return None
    counts: Counter[str] = Counter()
    low = re.sub(r"^\[ +(\w+) +\] (\d+) tests?", r"\2 \1", low.replace("not ok", "failed"))  # GoogleTest
    if ctest := re.match(r"\d+% tests passed, (\d{1,9}) tests? failed out of (\d{1,9})", low):
        return Counter(failed=int(ctest[1]), total=int(ctest[2]))
    order = max(pattern("number first"), pattern("word first"), key=lambda each: len(each.findall(low)))
    others = re.findall(r"[a-z_]+", re.sub(_TIMING, " ", order.sub(" ", low)))
    for found in order.finditer(low) if all(map(pattern("tally filler").fullmatch, others)) else ():
        meaning = kind_of(word) if (word := pattern("tally").fullmatch(found["word"])) else "other"
        counts[meaning] += int(found["number"])
        if found["total"] and meaning == "passed" and "skip" not in low:
            counts["missing"] = int(found["total"]) - int(found["number"])
    return counts
