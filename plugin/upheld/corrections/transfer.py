"""Rules as they travel to another home, and merging them into a rulebook there."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..carrying import Outcome
from ..text import counted, one_line
from .matching import validate
from .rule import Rule, RuleError, parse, stored
from .rulebook import Rulebook, is_shared


def exported(rules: Sequence[Rule]) -> list[dict[str, Any]]:
    return [stored(replace(rule, catches=0)) for rule in rules]


def checked(entries: Sequence[object]) -> list[Rule]:
    """Raises RuleError for an entry that could not have been taught here."""
    rules = []
    for number, entry in enumerate(entries, 1):
        try:
            validate(rule := parse(Rule, entry))
        except RuleError as error:
            raise RuleError(f"rule {number}: {error}") from None
        rules.append(rule)
    return rules


def merge_into(rulebook: Rulebook, rules: Sequence[Rule], where: str, *, dry_run: bool) -> list[Outcome]:
    """No rule here is weakened, switched or taken twice, so this can be run again."""
    if not dry_run:
        return list(_merged(rulebook, rules, where))
    with tempfile.TemporaryDirectory() as folder:
        if rulebook.path.exists():
            shutil.copy(rulebook.path, folder)
        return list(
            _merged(Rulebook(Path(folder), rulebook.shared, first_id=rulebook.first_id), rules, where)
        )


def _merged(rulebook: Rulebook, rules: Sequence[Rule], where: str) -> Iterator[Outcome]:
    ours = {rule.text.casefold(): rule for rule in rulebook.own().rules}
    theirs = {(rule.text, rule.matches, rule.checks) for rule in rules}
    new = 0
    for rule in rules:
        # Ids above all others belong to the rules for all profiles, and to no others.
        fits = is_shared(rule.id) == is_shared(f"r{rulebook.first_id}")
        kept, status = rulebook.add(rule if fits else replace(rule, id=""))
        new += status != "known"
        what = f"{where}: {kept.id} ({one_line(kept.text, 60)})"
        rival = ours.get(rule.text.casefold())
        if kept.enabled != rule.enabled:
            state = "on here and off there" if kept.enabled else "off here and on there"
            yield Outcome("clash", f"{what} is {state}, and stays as it is here")
        if status != "new":
            continue
        if rival and (rival.text, rival.matches, rival.checks) not in theirs:
            yield Outcome("clash", f"{what} has the words of {rival.id} but covers other calls; both apply")
        if kept.project and not Path(kept.project).is_dir():
            yield Outcome("clash", f"{what} applies only in {kept.project}, which is not a folder here")
    if new:
        yield Outcome("carried", f"{where}: {counted(new, 'rule')}")
