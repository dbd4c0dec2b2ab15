"""Deciding a call against many rules, beside searching its text for one regex a rule."""

import re
import statistics
import time
from collections.abc import Callable, Sequence
from itertools import cycle, islice

from upheld.corrections.learning import from_sentence
from upheld.corrections.matching import Action, Place, RuleSet
from upheld.corrections.rule import Match, Rule
from upheld.shell import MAX_LENGTH

from ..bundled import bundled
from ..suites.guards import SUITE, GuardCase
from ..suites.labelled import read_cases
from .measure import Measurement

_PLACE = Place("/project", "/home/user")
_NATURAL = r"git.*push.*--force"
_HARD_PATTERNS = (
    _NATURAL,
    r"(a+)+$",
    r"(?:a|aa)*b",
    r"a.*b.*c.*x",
    r"(?:\w+\s?)*!",
    r"(?:(?:ab?){1,9}){2,}c",
)
_HARD_PIECES = ("git push ", "a", "abc", "ab é可 ")


def measure(scale: float = 1.0) -> list[Measurement]:
    [corpus] = read_cases(SUITE, [bundled("corpora") / "guards-dev.jsonl"]).values()
    cases = [case for case in corpus if isinstance(case, GuardCase)]
    taught = [
        rule for text in dict.fromkeys(case.teach for case in cases) for rule in from_sentence(text).rules
    ]
    enforced = [rule for rule in taught if rule.rung != "reminder"]
    found = []
    for count in (100, 1000):
        # Every other rule, so that the first hundred are of all kinds.
        rules = list(islice(cycle(enforced[::2] + enforced[1::2]), count))
        calls = cases * max(round(3 * scale), 1)
        ours, plain = _times(_ours(rules), calls), _times(_regex_per_rule(rules), calls)
        for name, at, target in (("median", 49, 0.3 * count / 100), ("p99", 98, 2 * count / 100)):
            detail = f"{len(calls):,} calls, all rungs; a regex a rule over the raw text: {plain[at]:.3f} ms"
            title = f"Decision, {count:,} rules, {name}"
            found.append(Measurement(title, ours[at], "ms", f"under {target:g}", ours[at] < target, detail))
    return [*found, _slowest_pattern()]


def _ours(rules: Sequence[Rule]) -> Callable[[GuardCase], object]:
    indexed = RuleSet(rules)
    return lambda case: indexed.judge(Action(case.tool, case.args, _PLACE))


def _regex_per_rule(rules: Sequence[Rule]) -> Callable[[GuardCase], object]:
    sources = [rule.matches[0].pattern if rule.matches else rule.checks[0].label for rule in rules]
    patterns = [re.compile(r"\b.*".join(map(re.escape, source.split()))) for source in sources]
    return lambda case: [each.search(str(value)) for value in case.args.values() for each in patterns]


def _ms(work: Callable[..., object], *args: object) -> float:
    """Processor time, so that other work on the machine is not counted."""
    started = time.thread_time()
    work(*args)
    return 1000 * (time.thread_time() - started)


def _times(decide: Callable[[GuardCase], object], calls: Sequence[GuardCase]) -> list[float]:
    """Percentiles, after one pass that compiles the rules' patterns."""
    for call in calls[:200]:
        decide(call)
    return statistics.quantiles([_ms(decide, call) for call in calls], n=100)


def _slowest_pattern() -> Measurement:
    texts = [
        (piece * MAX_LENGTH)[: size - 12] + "\n--force bcx!"
        for piece in _HARD_PIECES
        for size in (4000, MAX_LENGTH)
    ]
    sets = [RuleSet([Rule("No.", "guard", (Match("regex", each, field="any"),))]) for each in _HARD_PATTERNS]
    slowest = max(_ms(rules.before, Action("tool", {"text": text})) for rules in sets for text in texts)
    plain = _ms(re.compile(_NATURAL).search, texts[0])
    detail = f"up to {MAX_LENGTH:,} characters; Python's `re` takes {plain:.0f} ms for `{_NATURAL}` on 4,000"
    return Measurement("Slowest regex on a hostile text", slowest, "ms", "under 50", slowest < 50, detail)
