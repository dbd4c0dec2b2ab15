"""Reading a test run's result from its output, whatever started it.

Most runners end with a tally: numbers beside words such as "passed" and "failures", and little else on the
line. One reader takes all of those, so a runner that is not named here is usually read too.
"""

import re
from typing import NamedTuple

from .pattern import lazy
from .wordlist import wordlist

_COLOUR = lazy(r"\x1b\[[0-9;?]*[A-Za-z]")
_WORDS = {
    "passed": "passed passing pass passes succeeded successful successes success ok",
    "failed": "failed failing fail fails failures failure",
    "errors": "errors error errored",
    "skipped": "skipped skips skip pending ignored todo xfailed xpassed excluded incomplete disabled flaky",
    "total": "total tests test examples example specs spec runs run scenarios scenario checks",
    "other": "warnings warning warn assertions assertion measured filtered deselected rerun doctests doctest"
    " properties risky deprecations cancelled canceled aborted subtests inconclusive notrun slow leaky",
}
_MEANING = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
_ANY = "|".join(sorted(_MEANING, key=len, reverse=True))
_NUMBER_FIRST = lazy(rf"(?<![\w.%])(\d{{1,9}})(?:/(\d{{1,9}}))? (?:(?:tests?|checks?|specs?) )?({_ANY})\b")
_WORD_FIRST = lazy(rf"\b({_ANY})(?: ?[:=] *| +)(\d{{1,9}})(?![\w%]|\.\d)()")
_OUTCOME = lazy("pass|fail|error|skip|succe|ok|assert|selected")
_LABEL = lazy(r"^(?:\[[\w :.-]{1,30}\]|[\w@/.:-]{1,60}(?::| +\|)) +")
_TIMING = lazy(r"\([^()]*\)|\d[\d.:]* ?(?:ms|s|m|secs?|seconds?|%)?|\S+\.dll| -+ in \S+$")
_FILLER = wordlist(
    "in test tests result results summary ok passed failed failure finished out of with and completed"
    " executed duration time elapsed suites suite files cases all total done info error warning occurred"
    " outside seconds listed below examples found ran run success took"
)
_OPENERS = _FILLER.union(_MEANING, wordlist("not ms s m sec secs second"))
_FIRST_WORD = lazy(r"[^a-z_(]*([a-z_]+)")
_PART = lazy(r"test (?:suites|files)|time elapsed|^suites")
_UNITTEST = lazy(r"(Ran (\d{1,9}) tests?) in ")
_VERDICT = lazy(r"(OK|FAILED)(?: \((.*)\))?$")
_PASS_MARK = lazy(
    r"ok\s+\S+\s+(?:[\d.]+s|\(cached\))|PASS$|PASS\s+\S+\.\w+|Result: PASS|\S+::\S+ PASSED|ok \d+ |--- PASS"
    r"|(?:[\d:]+ \+\d+)?\W*(?i:all (?:\d+ )?(?:tests|specs) (?:passed|successful))"
)
_FAIL_MARK = lazy(
    r"FAIL$|FAIL\s+\S|FAIL: |(?:FAILED|ERROR) \S+(?:::|\.py\b)|\S+::\S+ FAILED|not ok \d+(?!.*# TODO)"
    r"|Result: FAIL|Failed examples:"
    r"|FAILED \((?:failures|errors)=|\S+ > .* FAILED$|\W*(?i:(?:some )?tests? failed)\b"
    r"|\S*\.py [.s]*F[.sFE]* +\[|[.s]*F[.sFE]* +\[ *\d+%\]|\[ERROR\].*There are test failures"
    r"|[\d:]+ \+\d+.*: Some tests failed"
)
_SURE_FAIL = lazy(
    r"--- FAIL|FAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])|error: test failed|error: could not compile .* test\b"
)
_NOTHING_RAN = lazy(
    r"(?i)\W*(?:no tests? (?:ran|found|files found|to run|were found|executed)|collected 0 items"
    r"|\d+ deselected in |no examples found)|\?\s+\S+\s+\[no test files\]|ok\s.*\[no tests to run\]"
)
_CUES = lazy("pass|fail|test|ok|error|example|skipped|%]|selected|collected")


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


def plain(output: str) -> str:
    return _COLOUR.sub("", output) if "\x1b" in output else output


def read_summary(output: str, *, last_only: bool = False) -> Summary | None:
    """With `last_only`, the output holds several runs of the same tests, and the last one counts."""
    tallies: list[Tally] = []
    labelled: list[Tally] = []  # After a prefix such as "web:test:". Beside a bare tally, these are logs.
    marks: dict[str, str] = {}
    ran = None
    for raw in plain(output).splitlines():
        line = raw.strip()
        low = line.lower()
        if len(line) > 300 or not _CUES.search(low):
            continue
        bare = _LABEL.sub("", line, 1)
        if started := _UNITTEST.match(bare):
            ran = started
        elif (verdict := _VERDICT.match(bare)) and (tally := _verdict(verdict, ran)):
            tallies.append(tally)
            ran = None
        elif _SURE_FAIL.match(line):
            marks.setdefault("sure", line)
        elif tally := _tally(line, low):
            tallies.append(tally)
        elif bare != line and (tally := _tally(line, bare.lower())):
            labelled.append(tally)
        elif _NOTHING_RAN.match(line):
            marks["empty"] = line
        elif _FAIL_MARK.match(line):
            marks.setdefault("fail", line)
        elif _PASS_MARK.match(line):
            marks["pass"] = line
    tallies = tallies or labelled
    if "pass" in marks and not tallies and (named := output.count("--- PASS")):
        # Go prints no total. Its subtests are indented, and people count them or not.
        tests = named - output.count(" --- PASS")
        tallies = [Tally(marks["pass"], tests, 0, 0), Tally(marks["pass"], named, 0, 0, part=True)]
    return _summary(tallies[-1:] if last_only else tallies, marks)


def _summary(tallies: list[Tally], marks: dict[str, str]) -> Summary | None:
    ordered = sorted(tallies, key=lambda tally: not tally.part)
    if failures := [tally for tally in ordered if tally.failed]:
        return Summary(failures[-1].line, True, tuple(tallies))
    # A passing run may log the word FAIL, so a bare mark counts only where there is no tally.
    if line := marks.get("sure") or (None if tallies else marks.get("fail")):
        return Summary(line, True, tuple(tallies))
    if passes := [tally for tally in ordered if tally.passed]:
        return Summary(passes[-1].line, False, tuple(tallies))
    if "pass" in marks:
        return Summary(marks["pass"], False)
    if line := tallies[-1].line if tallies else marks.get("empty"):
        return Summary(line, False, tuple(tallies), empty=True)
    return None


def _verdict(verdict: re.Match[str], ran: re.Match[str] | None) -> Tally | None:
    """unittest's last line, or the "OK (5 tests)" of JUnit and PHPUnit."""
    details = verdict[2] or ""
    if ran is None:
        counted = re.match(r"(\d{1,9}) tests?\b", details)
        return Tally(verdict[0], int(counted[1]), 0, 0) if counted else None
    counts = {name.strip(): int(number) for name, number in re.findall(r"([a-z ]+)=(\d{1,9})", details)}
    failed = max(counts.get("failures", 0) + counts.get("errors", 0), verdict[1] == "FAILED")
    skipped = counts.get("skipped", 0) + counts.get("expected failures", 0)
    return Tally(f"{ran[1]} … {verdict[0]}", max(int(ran[2]) - failed - skipped, 0), failed, skipped)


def _tally(line: str, low: str) -> Tally | None:
    first = _FIRST_WORD.match(low)  # Rules out nearly every other line, at little cost.
    if (first and first[1] not in _OPENERS and ".dll" not in low) or not _OUTCOME.search(low):
        return None
    low = low.replace("not ok", "failed")
    if low.startswith("[  "):  # GoogleTest
        low = re.sub(r"\[ +(\w+) +\] (\d+) tests?", r"\2 \1", low)
    if ctest := re.match(r"\d+% tests passed, (\d{1,9}) tests? failed out of (\d{1,9})", low):
        return Tally(line, int(ctest[2]) - int(ctest[1]), int(ctest[1]), 0)
    number_first = [(word, number, total) for number, total, word in _NUMBER_FIRST.findall(low)]
    word_first = _WORD_FIRST.findall(low)
    pattern, pairs = (
        (_WORD_FIRST, word_first) if len(word_first) > len(number_first) else (_NUMBER_FIRST, number_first)
    )
    if not pairs or not _FILLER.issuperset(re.findall(r"[a-z_]+", _TIMING.sub(" ", pattern.sub(" ", low)))):
        return None
    counts: dict[str, int] = {}
    for word, number, total in pairs:
        meaning = _MEANING[word]
        counts[meaning] = counts.get(meaning, 0) + int(number)
        if total and meaning == "passed" and not any(_MEANING[pair[0]] == "skipped" for pair in pairs):
            counts["missing"] = int(total) - int(number)
    timed = re.search(r" in \d[\d.]*s\b", low)
    is_phpunit = "total" in counts and "assertions" in low
    if not ("passed" in counts or "failed" in counts or is_phpunit or (timed and counts.keys() - {"other"})):
        return None
    failed = max(counts.get("failed", 0) + counts.get("errors", 0), counts.get("missing", 0))
    skipped = counts.get("skipped", 0)
    passed = counts.get("passed", max(counts.get("total", 0) - failed - skipped, 0))
    return Tally(line.strip("= "), passed, failed, skipped, bool(_PART.search(low)))
