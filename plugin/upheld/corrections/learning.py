"""From a sentence, or from the model's proposal, to rules that are safe to install."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from ..masking import mask_secrets
from .examples import Example, decoded, example, examples
from .matching import Action, RuleSet, validate
from .rule import MAX_TEXT, WAYS_OUT, Check, Match, Rule, RuleError, parse
from .sentences import reading

# Calls that have nothing in common. A matcher that stops most of them would stop all work.
_EVERYDAY_COMMANDS = ("ls", "git status", "echo done", "cat notes.txt", "python3 -m pytest -q", "make", "pwd")
_EVERYDAY_FILES = ("notes.txt", "src/app.py", "docs/guide.md", "Makefile", "/tmp/out.json")
_EVERYDAY_TOOLS = ("read_file", "search_files", "todo", "web_search", "terminal", "write_file")
_HARD_TEXT = 4000


class Lesson(NamedTuple):
    rules: list[Rule]
    notes: list[str]
    """Why something reached a lower rung than was asked for."""


def from_sentence(text: str) -> Lesson:
    """Raises RuleError for a sentence that cannot be kept, or whose matcher is refused."""
    found = reading(text)
    rules = []
    for rule in found.rules:
        admit(rule)
        proof = "" if rule.rung == "reminder" else "self-test" if examples(rule).stopped else "unverified"
        rules.append(replace(rule, text=mask_secrets(rule.text), fix=mask_secrets(rule.fix), verified=proof))
    return Lesson(
        rules,
        [
            f'"{mask_secrets(part)}" was not understood; teach the rest without it'
            for part in found.unread[:3]
        ],
    )


def from_model(proposal: Mapping[str, Any]) -> Lesson:
    """The highest rung that the proposal proves. Raises RuleError if it has no usable text."""
    text, fix = proposal.get("rule"), proposal.get("fix") or ""
    if not isinstance(text, str) or not isinstance(fix, str):
        raise RuleError("`rule` must be the correction in one sentence, and `fix` must be text")
    base = Rule(mask_secrets(reading(text).rules[0].text), fix=mask_secrets(fix[:MAX_TEXT]), source="model")
    bad, good = example(proposal.get("bad_example")), example(proposal.get("good_example"))
    notes: list[str] = []
    offered = [rung for rung in ("guard", "check", "review") if proposal.get(rung)]
    if proposal.get("review") is True:  # The guard's matcher, as a review.
        proposal, offered = {"review": proposal.get("guard")}, ["review"] * ("guard" in offered)
    for rung in offered:
        try:
            return Lesson([_proven(_proposed(base, rung, proposal[rung]), bad, good)], notes)
        except RuleError as error:
            notes.append(f"the {rung} was not installed: {error}")
    try:
        own = [replace(rule, fix=base.fix or rule.fix, source="model") for rule in from_sentence(text).rules]
        if own[0].rung != "reminder":
            one = len(own) == 1
            return Lesson([_proven(rule, bad if one else None, good) for rule in own], notes)
    except RuleError as error:
        notes.append(f"the sentence's own matcher was not installed: {error}")
    return Lesson([base], notes)


def admit(rule: Rule, *, is_shown: bool = False) -> None:
    """Raises RuleError for a rule that is invalid, would stop nearly everything, or is too slow.

    A rule that `is_shown` to the person who asked for it may cover most files, as "edit only src/" does.
    """
    validate(rule)
    if any(tool in WAYS_OUT for match in rule.matches for tool in match.tools):
        raise RuleError(f"a rule cannot apply to {', '.join(WAYS_OUT)}: they are how the agent reaches you")
    rules = RuleSet([replace(rule, project="", enabled=True)])
    named = [tool for match in rule.matches if match.kind == "tool" for tool in match.tools]
    probes = [
        [Action(tool, {}) for tool in _EVERYDAY_TOOLS],
        *(
            []
            if "terminal" in named
            else [[Action("terminal", {"command": line}) for line in _EVERYDAY_COMMANDS]]
        ),
    ]
    paths = [match for match in rule.matches if match.kind == "path_glob"]
    is_meant = is_shown and paths and all(each.spare or each.unless or each.act for each in paths)
    if not (is_meant or "write_file" in named or any(check.must_match for check in rule.checks)):
        files = zip(_EVERYDAY_FILES, _EVERYDAY_COMMANDS, strict=False)
        probes.append([Action("write_file", {"path": path, "content": text}) for path, text in files])
    for calls in probes:
        spared = (call for call in calls if not rules.judge(call, call.script).hits)
        if len(list(islice(spared, 2))) < 2:
            raise RuleError("it would match nearly every call; name the command or the files")
    for match in rule.matches:
        if match.kind == "regex":
            letters = "".join(char for char in match.pattern if char.isalnum() or char == " ") or "a"
            hard = (letters * _HARD_TEXT)[:_HARD_TEXT]
            trial = RuleSet([replace(rule, matches=(replace(match, field="any", tools=("*",)),))])
            if trial.before(Action("trial", {"text": hard})).undecided:
                raise RuleError(f"/{match.pattern}/ is too slow on a long command")


def _proposed(base: Rule, rung: str, given: object) -> Rule:
    if isinstance(given, str):
        given = decoded(given) or {"must_not_match" if rung == "check" else "pattern": given}
    if rung == "check":
        return replace(base, rung=rung, checks=(parse(Check, given),))
    return replace(base, rung=rung, matches=(parse(Match, given),))


def _proven(rule: Rule, bad: Example | None, good: Example | None) -> Rule:
    admit(rule)
    rules = RuleSet([rule])
    if bad and not bad.is_caught_by(rules):
        raise RuleError("it does not match bad_example")
    if good and good.is_caught_by(rules):
        raise RuleError("it also matches good_example")
    proof = "examples" if bad else "self-test" if examples(rule).stopped else "unverified"
    return replace(rule, verified=proof)
