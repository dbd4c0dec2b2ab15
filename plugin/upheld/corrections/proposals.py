"""Asking the user's model for the matcher of a sentence that the grammar cannot read in full.

Its matchers are run on its own examples, and kept only if all of those come out right.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..masking import mask_secrets
from ..text import one_line
from .examples import Example, example
from .learning import Lesson, admit, from_sentence
from .matching import RuleSet
from .rule import MAX_TEXT, Check, Match, Rule, RuleError, parse

Messages = list[dict[str, str]]

MAX_REPLY = 50_000
MAX_ITEMS = 60
"""Matchers of one rung, or examples of one side."""


def lesson_for(text: str, ask: Callable[[Messages], str] | None) -> Lesson:
    """By the grammar, or else by the model that `ask` reaches. If both fail, a reminder that says why."""
    lesson = from_sentence(text)
    reminder = lesson.rules[0]
    if reminder.rung != "reminder" or not ask:
        return lesson
    try:
        reply = ask(prompt(reminder.text))
    except Exception as error:  # Whatever the provider raises, the person still gets their reminder.
        why = "it did not answer in time" if isinstance(error, TimeoutError) else type(error).__name__
        return Lesson([reminder], [*lesson.notes, f"your model could not be asked for a matcher ({why})"])
    try:
        return from_reply(reminder, reply)
    except RuleError as error:
        why = one_line(str(error), 300)
        return Lesson([reminder], [*lesson.notes, f"your model was asked for a matcher, but {why}"])


def prompt(text: str) -> Messages:
    instructions = Path(__file__).with_name("proposal-prompt.txt").read_text(encoding="utf-8")
    return [
        {"role": "system", "content": instructions},
        {"role": "user", "content": json.dumps({"rule": text}, ensure_ascii=False)},
    ]


def from_reply(reminder: Rule, reply: str) -> Lesson:
    """One rule for each rung that the reply proposes. Raises RuleError unless all of it is proven."""
    proposal = _decoded(reply)
    left_out = _words(proposal, "left_out")
    rules = _proposed(replace(reminder, fix=_words(proposal, "fix") or reminder.fix), proposal)
    if not rules:
        raise RuleError(f"it found nothing to match: {left_out}" if left_out else "it found nothing to match")
    stop, spare = _examples(proposal, "stop"), _examples(proposal, "spare")
    notes = ["your model wrote this matcher, and it passed the examples above"]
    notes += [f"this part is only a reminder: {left_out}"] if left_out else []
    return Lesson(_proven(rules, stop, spare), notes)


def is_usable(reply: str) -> bool:
    """Whether a reply is an answer at all, right or wrong."""
    try:
        _decoded(reply)
    except RuleError:
        return False
    return True


def _decoded(reply: str) -> Mapping[str, Any]:
    """Models put fences, prose or their thinking around the object."""
    text = reply.rpartition("</think>")[2][:MAX_REPLY]
    fenced = text.partition("```")[2]
    for candidate in (text, fenced):
        try:
            proposal: Mapping[str, Any] = json.JSONDecoder().raw_decode(candidate, candidate.index("{"))[0]
        except (ValueError, RecursionError):
            continue
        return proposal
    raise RuleError("its reply was not a JSON object")


def _words(proposal: Mapping[str, Any], key: str) -> str:
    value = proposal.get(key)
    return one_line(mask_secrets(value), MAX_TEXT).rstrip(".") if isinstance(value, str) else ""


def _listed(proposal: Mapping[str, Any], key: str) -> list[object]:
    value = proposal.get(key) or []
    items = value if isinstance(value, list) else [value]
    if len(items) > MAX_ITEMS:
        raise RuleError(f"its `{key}` has more than {MAX_ITEMS} items")
    return items


def _proposed(base: Rule, proposal: Mapping[str, Any]) -> list[Rule]:
    try:
        rules = [
            replace(base, rung=rung, matches=tuple(parse(Match, each, strict=True) for each in items))
            for rung in ("guard", "review")
            if (items := _listed(proposal, rung))
        ]
        if items := _listed(proposal, "check"):
            checks = tuple(parse(Check, each, strict=True) for each in items)
            rules.append(replace(base, rung="check", checks=checks))
        for rule in rules:
            admit(rule, is_shown=True)
    except RuleError as error:
        raise RuleError(f"its matcher was refused: {error}") from None
    return rules


def _examples(proposal: Mapping[str, Any], key: str) -> list[Example]:
    found = [each for each in map(example, _listed(proposal, key)) if each]
    if not found:
        raise RuleError(f"it gave no call to {key}, so its matcher is unproven")
    return found


def _proven(rules: list[Rule], stop: list[Example], spare: list[Example]) -> list[Rule]:
    together = RuleSet(rules)
    if missed := [each for each in stop if not each.is_caught_by(together)]:
        raise RuleError(f"its matcher missed its own example `{missed[0]}`")
    if wronged := [each for each in spare if each.is_caught_by(together)]:
        raise RuleError(f"its matcher caught `{wronged[0]}`, which it meant to spare")
    proven = []
    for rule in rules:
        alone = RuleSet([rule])
        if not (stops := tuple(str(each) for each in stop if each.is_caught_by(alone))):
            raise RuleError(f"it gave no example for its {rule.rung}")
        proven.append(replace(rule, verified="examples", stops=stops, spares=tuple(map(str, spare))))
    return proven
