"""One profile's rules, tasks and ledger, and the changes that are recorded in the ledger."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from ..storage import file_name
from ..storage.owners import ALL, FIRST_SHARED
from .ledger import Ledger
from .rule import RUNGS, Rule
from .rulebook import Added, Rulebook
from .tasks import Tasks


class Store:
    def __init__(self, root: Path, profile: str, on_change: Callable[[], None] | None = None) -> None:
        """`root` is the plugin's data folder. `on_change` is called once the profile's rules have changed."""
        self.folder = root / "corrections" / file_name(profile)
        self.shared = Rulebook(root / "corrections" / ALL, first_id=FIRST_SHARED)
        self.rulebook = Rulebook(self.folder, self.shared, on_change)
        self.tasks = Tasks(self.folder)
        self.ledger = Ledger(self.folder)

    def learn(
        self, rules: Iterable[Rule], session_id: str = "", *, all_profiles: bool = False
    ) -> list[Added]:
        added = [(self.shared if all_profiles else self.rulebook).add(rule) for rule in rules]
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

    def repair(self) -> list[Path]:
        """Set each damaged file aside, and return where they went."""
        tasks = self.tasks.repair() if self.folder.exists() else None
        return [path for path in (self.rulebook.repair(), self.shared.repair(), tasks) if path]

    def by_rung(self) -> dict[str, list[Rule]]:
        """Every rule, with `catches` brought up to date."""
        catches = self.ledger.catches()
        rules = [
            replace(rule, catches=rule.catches + catches[rule.id]) for rule in self.rulebook.read().rules
        ]
        return {rung: [rule for rule in rules if rule.rung == rung] for rung in RUNGS}
