"""Comparing what a step expected with what it recorded."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from upheld.hand_offs import HAND_OFFS
from upheld.rulings.messages import SENT_BACK_OPENING
from upheld.text import leading_json, one_line

from .format import Expectation, Text
from .transcript import CardState, Command, Message, StepRecord, Worker
from .wire import plain_text

_BLOCKS = ("blocked", "block_loop_detected", "dependency_wait")
# What Hermes says to a direct call of a tool that it lacks or hides, and to one through `tool_call`.
_NO_SUCH_TOOL = re.compile(
    r"""(?:\{"error": ")?(?:Tool )?'[^']+' """
    r"(?:does not exist|is not (?:a known|a deferrable|available in this session)|is a directly-listed)"
)


class Check(NamedTuple):
    subject: str
    expected: str
    observed: str

    @property
    def passed(self) -> bool:
        return self.expected == self.observed


def checks_of(step: StepRecord) -> list[Check]:
    found: list[Check] = []
    for expect in step.expect:
        if name := expect.card or step.card:
            found += _card_checks(expect, step.cards.get(name, CardState(status="missing")))
        else:
            found += _file_checks(expect.files, step.files)
        found += _file_checks(expect.home_files, step.home_files)
        found += _worker_checks(expect, step.worker or Worker())
        found += _command_checks(expect, step.commands[-1] if step.commands else None)
    return found


def vetoes_in(worker: Worker) -> list[str]:
    errors = (leading_json(m.text).get("error") for m in worker.messages if m.tool == "kanban_block")
    return [error for error in errors if isinstance(error, str) and error.startswith("[upheld]")]


def sent_back_in(worker: Worker) -> list[str]:
    """Those of the refused blocks that were only sent back."""
    return [error for error in vetoes_in(worker) if error.startswith(SENT_BACK_OPENING)]


def has_handed_off(messages: Sequence[Message]) -> bool:
    """Whether a call that ends a worker's run went through."""
    return any(each.tool in HAND_OFFS and leading_json(each.text).get("ok") for each in messages)


def missing_tool(worker: Worker) -> Message | None:
    """The result of the first call that the host could not find a tool for."""
    return next((each for each in worker.messages if each.tool and _NO_SUCH_TOOL.match(each.text)), None)


def _card_checks(expect: Expectation, card: CardState) -> Iterator[Check]:
    if expect.status:
        yield Check("status", expect.status, card.status)
    questions = [event.reason or "" for event in card.events if event.kind in _BLOCKS]
    yield from _text_checks("question", expect.question, questions[-1] if questions else None)
    yield from _text_checks("summary", expect.summary, card.summary or None)
    comments = None if card.status == "missing" else "\n".join(card.comments)
    yield from _text_checks("comments", expect.comments, comments)
    yield from _file_checks(expect.files, card.files)


def _worker_checks(expect: Expectation, worker: Worker) -> Iterator[Check]:
    results = [message.text for message in worker.messages if message.role == "tool"]
    vetoes = vetoes_in(worker)
    for subject, wanted, count in (
        ("vetoes", expect.vetoes, len(vetoes)),
        ("reminders", expect.reminders, sum("upheld_reminder" in leading_json(text) for text in results)),
        ("side calls", expect.side_calls, sum(request.kind == "side" for request in worker.requests)),
    ):
        if wanted is not None:
            yield Check(subject, str(wanted), str(count) if worker.messages else "unknown (no worker ran)")
    messages = _turn(worker.messages, expect.turn) if expect.turn else worker.messages
    label = f"turn {expect.turn} " if expect.turn else ""
    yield from _text_checks(f"{label}prompt", expect.prompt, messages[0].text if messages else None)
    yield from _text_checks("veto", expect.veto, "\n".join(vetoes) or None)
    received = "\n".join(plain_text(message.text) for message in messages if message.role == "tool")
    yield from _text_checks(f"{label}results", expect.results, received or None)


def _turn(messages: list[Message], number: int) -> list[Message]:
    starts = [index for index, message in enumerate(messages) if message.role == "user"]
    bounds = [*starts, len(messages)]
    return messages[bounds[number - 1] : bounds[number]] if number <= len(starts) else []


def _command_checks(expect: Expectation, command: Command | None) -> Iterator[Check]:
    if expect.exit_code is not None:
        yield Check("exit code", str(expect.exit_code), str(command.exit_code) if command else "missing")
    yield from _text_checks(
        "output", expect.output, f"{command.stdout}\n{command.stderr}" if command else None
    )


def _file_checks(wanted: Mapping[str, Text | None], files: Mapping[str, str]) -> Iterator[Check]:
    for name, text in wanted.items():
        if text is None:
            yield Check(name, "missing", "present" if name in files else "missing")
        yield from _text_checks(name, text, files.get(name))


def _text_checks(subject: str, wanted: Text | None, text: str | None) -> Iterator[Check]:
    """A text that does not exist fails `lacks` too, or that check could pass with nothing having run."""
    if wanted is None:
        return
    for verb, phrases in (("has", wanted.has), ("lacks", wanted.lacks)):
        for phrase in phrases:
            quoted = f'"{one_line(phrase, 60)}"'
            if text is None:
                yield Check(subject, f"{verb} {quoted}", "missing")
            else:
                seen = "has" if _folded(phrase) in _folded(text) else "lacks"
                yield Check(subject, f"{verb} {quoted}", f"{seen} {quoted}")


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
