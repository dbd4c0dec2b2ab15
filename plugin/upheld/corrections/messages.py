"""What the model is told. A rule's text is always given as quoted data."""

from collections.abc import Sequence

from ..text import MARK, as_data, one_line
from .ledger import snippet
from .matching import Hit
from .rule import Rule
from .tasks import Task

APPROVAL_PREFIX = "approval-required:"
NUDGE = (
    f"{MARK} The user's message may hold a lasting correction. If it does, record it with"
    " trust_ladder_learn: give"
    " the rule in one sentence and, where a call can be matched, a guard with a bad_example and a"
    " good_example."
    " Do not record an instruction that is only for the task in hand."
)
# Hermes cuts a turn's context at 10,000 characters, and the other jobs share it.
_CONTEXT_CHARACTERS = 3500
_MAX_TASKS = 10


def _grounds(hit: Hit) -> str:
    fix = f"\nDo instead: {as_data(hit.rule.fix)}" if hit.rule.fix else ""
    return (
        f"The user's standing correction: {as_data(hit.rule.text)}\nMatched:"
        f" {as_data(snippet(hit.evidence))}{fix}"
    )


def blocked(hits: Sequence[Hit], tool: str) -> str:
    parts = [
        f"{MARK} BLOCKED by rule {hit.rule.id}. This {tool} call did not run.\n{_grounds(hit)}"
        for hit in hits
    ]
    return "\n\n".join(parts) + "\nDo not reach the same result another way. Only the user can lift a rule."


def needs_approval(hits: Sequence[Hit]) -> str:
    asks = [f"{hit.rule.id} ({one_line(hit.rule.text)}): {snippet(hit.evidence)}" for hit in hits]
    return f"{MARK} You asked to approve this. Rule {'; '.join(asks)}"


def nobody_to_approve(hits: Sequence[Hit], tool: str, *, has_card: bool) -> str:
    way = (
        f'Ask through the board: call kanban_block with a reason that starts "{APPROVAL_PREFIX}" and says'
        " why the call is needed. The person is shown the exact call, and can approve it for this card."
        if has_card
        else "Tell whoever delegated this work which call needs approval."
    )
    rules = ", ".join(hit.rule.id for hit in hits)
    return (
        f"{MARK} Rule {rules} needs a person's approval, and nobody can give it here. This {tool} call did"
        " not run."
        f"\n{_grounds(hits[0])}\n{way}"
    )


def failed_checks(hits: Sequence[Hit]) -> str:
    parts = [
        f"{MARK} FAILED check {hit.rule.id}. The call has run; put this right now.\n{_grounds(hit)}"
        for hit in hits
    ]
    return "\n\n".join(parts)


def recorded(rules: Sequence[Rule]) -> str:
    """The model is asked to pass it on, because a streamed reply shows no footer on some hosts."""
    ids = ", ".join(rule.id + " (which the user has disabled)" * (not rule.enabled) for rule in rules)
    undo = " and ".join(f"`/trust remove {rule.id}`" for rule in rules)
    return (
        f"{MARK} This correction is recorded as {ids}. Do not record it again. Tell the user so in one line,"
        f" and that {undo} undoes it."
    )


def standing_rules(rules: Sequence[Rule], limit: int) -> str:
    """Reminders first, since the prompt is all that they have, and the newest of each kind first."""
    newest_first = rules[::-1]
    chosen = sorted(newest_first, key=lambda rule: rule.rung != "reminder")[:limit]
    lines: list[str] = []
    room = _CONTEXT_CHARACTERS
    for rule in chosen:
        line = f"- {rule.id} ({rule.rung}): {as_data(rule.text)}"
        if (room := room - len(line)) < 0:
            break
        lines.append(line)
    more = [f"- and {len(rules) - len(lines)} more"] if len(rules) > len(lines) else []
    return (
        "\n".join([f"{MARK} The user's standing corrections. Follow them.", *lines, *more]) if lines else ""
    )


def open_tasks(tasks: Sequence[Task]) -> str:
    lines = [
        f"- {task.id} {as_data(task.name)} ({task.status}): {as_data(one_line(task.verifier, 200))}"
        for task in tasks[-_MAX_TASKS:]
    ]
    head = (
        f'{MARK} These tasks are not done until trust_ladder_task(action="verify", task=ID) passes after'
        " your last edit:"
    )
    return "\n".join([head, *lines])


def not_verified(task: Task) -> str:
    state = (
        "failed"
        if task.status == "failed"
        else "has not passed since the last change"
        if task.attempts
        else "has not run"
    )
    return (
        f'NOT VERIFIED: task {task.id} "{one_line(task.name)}". Its verifier `{snippet(task.verifier)}`'
        f" {state}."
    )
