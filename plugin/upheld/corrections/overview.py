"""What the user is shown: a rule in plain words, the state of all rules, and the ledger."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..storage import StoreError
from ..text import one_line
from .examples import examples
from .ledger import CATCHES, snippet
from .matching import Verdict
from .rule import RUNGS, Check, Match, Rule
from .rulebook import Added, is_shared
from .store import Store
from .tasks import Task

_EFFECTS = {
    "guard": "blocks the call",
    "check": "reports a failure after the call",
    "reminder": "repeated to the model each turn, not enforced",
    "review": "asks you first",
}
_BRANCH_ACTS = {
    "push": "a push to",
    "force-push": "a forced push to",
    "force-with-lease": "a push with --force-with-lease to",
    "create": "creating",
    "commit": "a commit on",
    "merge": "a merge into",
    "rebase": "a rebase of",
    "delete": "deleting",
    "remote-delete": "deleting on a remote",
}
_PATH_ACTS = {
    "": "changing",
    "create": "creating",
    "delete": "deleting or moving",
    "read": "reading",
    "commit": "staging by name",
}
_NOT_ENFORCING = {
    "observe": "Observe mode is on, so nothing is stopped until: /trust enforce",
    "off": "The setting `corrections.enabled` is false, so no rule is applied.",
}
_SHOWN = 4


def describe(target: Match | Check) -> str:
    spared = f" (except {', '.join(target.spare)})" if target.spare else ""
    if isinstance(target, Check):
        place = target.path_glob or "any file"
        parts = {
            target.must_not_match: f"{target.label or f'/{target.must_not_match}/'} written to {place}",
            target.must_match: f"{place} written without {target.label or f'/{target.must_match}/'}",
            target.result_must_not_match: f"/{target.result_must_not_match}/ in a tool's output",
        }
        return " or ".join(text for pattern, text in parts.items() if pattern) + spared
    what = {
        "command": f"`{target.pattern.removeprefix('* ').removesuffix(' *').replace('?*', 'NAME')}`",
        "branch": f"{_BRANCH_ACTS.get(target.act)}"
        f" {'any branch' if target.pattern == '*' else target.pattern}",
        "path_glob": f"{_PATH_ACTS.get(target.act)} {target.pattern}",
        "sql": f"{target.pattern} sent to a database client",
        "download": "a download run by a shell",
        "regex": f"/{target.pattern}/ in {target.field}",
        "tool": f"the tool {', '.join(target.tools)}",
    }[target.kind]
    what += f" with /{target.only_if}/" if target.only_if else ""
    what += f" unless /{target.unless}/" if target.unless else ""
    return what + (f" where it names {' or '.join(target.mentions)}" if target.mentions else "") + spared


def covered(rule: Rule) -> str:
    return "; ".join([*map(describe, rule.matches), *map(describe, rule.checks)])


def scope(rule: Rule) -> str:
    parts = [f"in {rule.project}"] * bool(rule.project) + [f"for the client {rule.client}"] * bool(
        rule.client
    )
    limits = [f"only {' '.join(parts)}"] if parts else []
    return ", ".join(["in all profiles", *limits] if is_shared(rule.id) else limits)


def taught(added: Sequence[Added], notes: Sequence[str], mode: str, command: str = "/trust") -> str:
    """`command` manages rules where the person is: in a chat, or in a terminal."""
    lines = []
    for rule, status in added:
        start = {"new": "Learned", "promoted": "Promoted", "known": "Already known as"}[status]
        lines.append(f"{start} {rule.id}, rung {RUNGS[rule.rung]} {rule.rung}: {_EFFECTS[rule.rung]}.")
        if not rule.enabled:
            lines.append(f"  You disabled it, and it stays off until: {command} enable {rule.id}")
        if rule.rung == "reminder":
            lines.append(
                "  This is only a reminder: nothing will be blocked. For a guard, name a command in"
                " backticks or a file."
            )
        stopped, spared = examples(rule)
        details = [
            ("Covers", [covered(rule)] if rule.rung != "reminder" else []),
            ({"guard": "Blocks", "check": "Fails"}.get(rule.rung, "Asks"), stopped),
            ("Spares", spared),
            ("Scope", [scope(rule)] if scope(rule) else []),
        ]
        lines += [f"  {title + ':':8}{item}" for title, items in details for item in items[:_SHOWN]]
    lines += [f"Note: {note}." for note in notes]
    lines += [f"To undo: {command} remove {rule.id}" for rule, status in added if status == "new"]
    return "\n".join([*lines, _NOT_ENFORCING[mode]] if mode in _NOT_ENFORCING else lines)


def task_line(task: Task) -> str:
    folder = f"  (in {task.folder})" if task.folder else ""
    return f"  {task.id:4} {task.status:7}{one_line(task.name)} -- {snippet(task.verifier)}{folder}"


def event_line(event: Mapping[str, Any]) -> str:
    parts = [event.get(key) for key in ("rule", "task", "tasks", "rung", "tool", "exit_code", "evidence")]
    shown = " ".join(str(part) for part in parts if part not in (None, ""))
    shown += f" (card {event['task_id']})" if event.get("task_id") else ""
    return one_line(f"{event['ts'][:19].replace('T', ' ')} {event['type']} {shown}")


def status(store: Store, mode: str, last_run: str | None) -> str:
    lines = [f"Mode: {mode}. Calls were last checked: {last_run or 'never'}."]
    lines += [f"PROBLEM: {problem}" for problem in store.rulebook.read().problems]
    by_rung = store.by_rung()
    if not any(by_rung.values()):
        lines.append("No rules yet. Try: /teach never push straight to main")
    for rung, rules in by_rung.items():
        lines += ["", f"Rung {RUNGS[rung]} {rung}: {_EFFECTS[rung]}"] if rules else []
        for rule in rules:
            facts = [
                one_line(covered(rule), 160),
                scope(rule),
                f"caught {rule.catches}x" * (rung != "reminder"),
                f"from {rule.source}",
            ]
            lines.append(f"  {rule.id:4} [{'on' if rule.enabled else 'off'}] {one_line(rule.text)}")
            lines.append(f"       {' | '.join(filter(None, facts))}")
    try:
        tasks = [task_line(task) for task in store.tasks.all()]
    except StoreError as error:
        tasks = [f"PROBLEM: {error}; run `hermes trust-ladder repair`"]
    catches = [f"  {event_line(event)}" for event in store.ledger.latest(5, CATCHES)]
    for title, part in (("Verified tasks", tasks), ("Recent catches (UTC)", catches)):
        lines += ["", title, *part] if part else []
    return "\n".join(lines)


def dry_run(verdict: Verdict) -> str:
    lines = [
        f"{hit.rule.id} {hit.rule.rung}: {one_line(hit.rule.text)}\n  matched: {snippet(hit.evidence)}"
        for hit in verdict.hits
    ]
    lines += [f"{hit.rule.id} cannot be judged: {snippet(hit.evidence)}" for hit in verdict.undecided]
    return "\n".join(
        [{"allow": "Allowed.", "block": "Caught.", "review": "Needs your approval."}[verdict.outcome], *lines]
    )
