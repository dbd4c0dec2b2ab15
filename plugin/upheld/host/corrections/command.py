"""`hermes trust-ladder`. Exit codes: 0 done; 2 refused, unknown or damaged, with the cause on stderr."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict

from ...corrections import overview
from ...corrections.rule import RuleError
from ...corrections.settings import Settings
from ...corrections.store import Store
from ...storage import StoreError
from ...text import printable
from ..hermes import Hermes
from ..pipes import quiet_pipe
from . import actions, health, team


@quiet_pipe
def run(hermes: Hermes, args: Namespace) -> int:
    try:
        for problem in Settings.parse(hermes.settings("corrections")).invalid.values():
            _warn(problem)
        store = actions.open_store(hermes)
        value, text = _result(hermes, store, args)
    except (RuleError, StoreError) as error:
        _warn(str(error))
        return 2
    print(json.dumps(value, indent=2) if args.json else printable(text))
    return 0


def _warn(message: str) -> None:
    print(printable(f"trust-ladder: {message}"), file=sys.stderr)


def _result(hermes: Hermes, store: Store, args: Namespace) -> tuple[object, str]:
    """For `--json`, and for a person."""
    verb = args.trust_command or "status"
    if verb == "status":
        mode, checked = health.mode(hermes, store), health.last_checked(store)
        return _status(store, mode, checked) if args.json else None, overview.status(store, mode, checked)
    if verb == "log":
        events = store.ledger.latest(actions.event_count(args.count))
        return events, "\n".join(map(overview.event_line, events)) or "The ledger is empty."
    if verb == "teach":
        actions.require_person()
        added, notes = actions.teach(
            hermes,
            store,
            " ".join(args.text),
            project=args.project,
            client=args.client,
            all_profiles=args.all_profiles,
        )
        notes = [*notes, *team.unreached(hermes, added)]
        value = {"rules": [asdict(rule) | {"status": status} for rule, status in added], "notes": notes}
        return value, overview.taught(added, notes, health.mode(hermes, store), "hermes trust-ladder")
    if verb == "test":
        book = store.rulebook.read()
        for problem in book.problems:
            _warn(problem)
        rules = book.ruleset(actions.client_named(hermes, args.client))
        verdict = actions.dry_run(hermes, rules, args.tool, " ".join(args.call))
        found = {
            name: [{"rule": hit.rule.id, "rung": hit.rule.rung, "evidence": hit.evidence} for hit in hits]
            for name, hits in verdict._asdict().items()
        }
        return {"outcome": verdict.outcome, **found}, overview.dry_run(verdict)
    if verb in ("observe", "enforce"):
        return None, actions.switch_mode(hermes, store, verb)
    return None, actions.repair(hermes, store) if verb == "repair" else actions.manage(store, verb, args.id)


def _status(store: Store, mode: str, checked: str | None) -> dict[str, object]:
    return {
        "mode": mode,
        "last_checked": checked,
        "problems": store.rulebook.read().problems,
        "rules": [asdict(rule) for rules in store.by_rung().values() for rule in rules],
        "tasks": [asdict(task) for task in store.tasks.all()],
    }
