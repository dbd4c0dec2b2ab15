"""One profile's rules, tasks and ledger, and the changes that are recorded in the ledger."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..storage import file_name
from .ledger import Ledger
from .rule import RUNGS, Rule
from .rulebook import Added, Rulebook
from .tasks import Tasks


class Store:
    def __init__(self, root: Path, profile: str) -> None:
        """`root` is the plugin's data folder."""
        self.folder = root / "corrections" / file_name(profile)
        self.rulebook = Rulebook(self.folder)
        self.tasks = Tasks(self.folder)
        self.ledger = Ledger(self.folder)

    def learn(self, rules: Iterable[Rule], session_id: str = "") -> list[Added]:
        added = [self.rulebook.add(rule) for rule in rules]
        for rule, status in added:
            if status != "known":
                self.ledger.record(
                    "learned", rule=rule.id, rung=rule.rung, source=rule.source, session=session_id
                )
        return added

    def set_enabled(self, rule_id: str, enabled: bool) -> None:
        """Raises RuleError for an unknown id."""
        self.rulebook.set_enabled(rule_id, enabled)
        self.ledger.record("rule_enable" if enabled else "rule_disable", rule=rule_id)

    def remove(self, rule_id: str) -> None:
        self.rulebook.remove(rule_id)
        self.ledger.record("rule_remove", rule=rule_id)

    def by_rung(self) -> dict[str, list[Rule]]:
        """Every rule, with `catches` brought up to date."""
        catches = self.ledger.catches()
        rules = [
            replace(rule, catches=rule.catches + catches[rule.id]) for rule in self.rulebook.read().rules
        ]
        return {rung: [rule for rule in rules if rule.rung == rung] for rung in RUNGS}
