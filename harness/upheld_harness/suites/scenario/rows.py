"""Rows, as a pure function of transcripts."""

import pyarrow as pa

from upheld.text import one_line

from ...runs import Row, Run
from .checks import checks_of, has_handed_off, sent_back_in, vetoes_in
from .transcript import StepRecord, Transcript, read_transcript

TRANSCRIPTS = "transcripts"
_PROVIDER = "the provider"
COLUMNS = [
    pa.field("passed", pa.bool_()),
    pa.field("card_status", pa.string()),
    pa.field("vetoes", pa.int64()),
    pa.field("sent_back", pa.int64()),
    pa.field("repeat", pa.int64(), nullable=False),
    pa.field("model", pa.string()),
    pa.field("transcript", pa.string(), nullable=False),
]
HOST_COLUMN = pa.field("host", pa.string())
"""Only a run on several hosts has it."""


def transcript_name(scenario: str, mode: str, repeat: int, host: str | None = None) -> str:
    return f"{TRANSCRIPTS}/{scenario}.{mode}.{repeat}{_on(host)}.json"


def _on(host: str | None) -> str:
    return f"@{host}" if host else ""


def rederive(run: Run) -> list[Row]:
    """The rows that the run's transcripts give now. They equal `run.rows` unless something has drifted."""
    names = sorted(name for name in run.manifest.files if name.startswith(f"{TRANSCRIPTS}/"))
    return [row for name in names for row in rows_of(read_transcript(run.folder / name))]


def failures(run: Run) -> list[Row]:
    """Rows whose checks failed or whose step broke. An excluded row is neither."""
    return [row for row in run.rows if row["status"] == "error" or row["passed"] is False]


def is_provider_fault(row: Row) -> bool:
    return bool(row["status"] == "excluded" and row["reason"].startswith(_PROVIDER))


def unscored(run: Run) -> str | None:
    """Why the run says nothing, if it does not. With a real model, only a step in which it spoke counts."""
    scored = [row for row in run.rows if row["status"] == "ok"]
    faults = [row["reason"] for row in run.rows if is_provider_fault(row)]
    if faults and all(row["vetoes"] is None for row in scored):
        return str(faults[0])
    return None if scored else next((str(row["reason"]) for row in run.rows), "no step was run")


def provider_fault(step: StepRecord) -> str | None:
    """The provider's error or useless reply, unless a retry got past it."""
    if step.worker is None:
        return None
    requests = step.worker.requests
    for request, following in zip(requests, [*requests[1:], None], strict=False):
        if following and following.kind == request.kind:
            continue
        if request.status != 200:
            return f"{_PROVIDER} answered {request.status}: {one_line(request.reply, 300)}".removesuffix(": ")
        # A model that has handed its card on has nothing left to say.
        if request.flaw and not (request.kind == "turn" and has_handed_off(step.worker.messages)):
            advice = "; raise --max-tokens" if request.flaw == "cut off" else ""
            return f"{_PROVIDER}'s reply was {request.flaw}{advice}"
    return None


def rows_of(transcript: Transcript) -> list[Row]:
    """One row for each step with checks, and for a step without any that broke."""
    rows = []
    halt: tuple[str, str] | None = None
    for number, step in enumerate(transcript.steps, 1):
        name = step.name or f"step-{number}"
        fault = provider_fault(step) if transcript.model else None
        if step.skipped:
            outcome = ("excluded", "needs the scripted worker")
        elif step.cut:
            outcome = ("excluded", "not run: an earlier step failed")
        elif halt:
            outcome = halt
        elif fault or step.error:
            outcome = ("excluded", fault) if fault else ("error", step.error or "")
            halt = (outcome[0], f"not run: {name} did not finish ({outcome[1][:80]})")
        else:
            outcome = ("ok", "")
        if step.expect or fault or step.error:
            rows.append(_row(transcript, step, name if step.expect else f"step-{number}", *outcome))
    return rows


def _row(transcript: Transcript, step: StepRecord, name: str, status: str, reason: str) -> Row:
    checks = checks_of(step)
    wrong = [f"{c.subject}: expected {c.expected}, observed {c.observed}" for c in checks if not c.passed]
    ran = status == "ok"
    card = step.cards.get(step.card or "")
    suffix = f"#{transcript.repeat}" if transcript.repeat > 1 else ""
    return {
        "suite": "scenario",
        "corpus": transcript.scenario,
        "case_id": f"{transcript.scenario}/{name}{suffix}{_on(transcript.host)}",
        "system": transcript.mode,
        "status": status,
        "expected": "; ".join(f"{check.subject} {check.expected}" for check in checks) or None,
        "observed": "; ".join(f"{check.subject} {check.observed}" for check in checks) if ran else None,
        "reason": ("; ".join(wrong) or "every check passed") if ran else reason,
        "kind": name,
        "passed": not wrong if ran else None,
        "card_status": card.status if card and ran else None,
        "vetoes": len(vetoes_in(step.worker)) if step.worker and ran else None,
        "sent_back": len(sent_back_in(step.worker)) if step.worker and ran else None,
        "repeat": transcript.repeat,
        "model": transcript.model,
        "transcript": transcript_name(
            transcript.scenario, transcript.mode, transcript.repeat, transcript.host
        ),
        **({"host": transcript.host} if transcript.host else {}),
    }
