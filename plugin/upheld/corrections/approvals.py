"""The calls that a review rule refused on a card, and what a person said about each.

A worker has nobody to ask, so its call waits here. Only this file allows a call: nothing written on the
card does, since a worker can write there too.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, get_args

from ..storage import Document, StoreError, file_name, now
from .ledger import masked

FORMAT = 1
MAX_CALL_CHARACTERS = 50_000
MAX_WAITING = 20

State = Literal["asked", "approved", "refused", "used"]


@dataclass(frozen=True)
class HeldCall:
    id: str
    """A digest of the tool, the folder and the arguments, secrets included."""
    tool: str
    text: str
    """The arguments as a person reads them, with secrets masked."""
    folder: str
    rules: dict[str, str]
    """The text of each rule that stopped the call, by its id."""
    run: str
    """The run of the card in which it was last tried."""
    asked_at: str
    state: State = "asked"
    decided_by: str = ""
    reason: str = ""
    """Why the person refused."""


def held_call(
    tool: str, args: Mapping[str, object], folder: str, rules: Mapping[str, str], run: str
) -> HeldCall:
    """`folder` is where the call would run, however the worker got there."""
    # A later worker picks its own time limit, which does not change what the call does.
    essential = {name: args[name] for name in sorted(args) if name not in ("timeout", "workdir")}
    digest = hashlib.sha256(json.dumps([tool, folder, essential], sort_keys=True, default=str).encode())
    return HeldCall(digest.hexdigest()[:24], tool, _shown(essential), folder, dict(rules), run, now())


def _shown(args: Mapping[str, object]) -> str:
    texts = {name: each if isinstance(each, str) else json.dumps(each) for name, each in args.items()}
    lines = [text if name == "command" else f"{name}: {text}" for name, text in texts.items()]
    text = "\n".join(lines)
    left_out = len(text) - MAX_CALL_CHARACTERS
    ending = f"\n[{left_out:,} more characters are not shown]" if left_out > 0 else ""
    return masked(text[:MAX_CALL_CHARACTERS]) + ending


class Approvals:
    """One card's calls. `folder` is that of the profile whose rules stopped them."""

    def __init__(self, folder: Path, board: str, task_id: str) -> None:
        path = folder / "approvals" / file_name(board) / f"{file_name(task_id)}.json"
        self._document = Document(path, FORMAT)

    def calls(self) -> list[HeldCall]:
        return self._parse(self._document.read())

    def attempt(self, call: HeldCall) -> HeldCall:
        """The call as it now stands. It may run only if that is `used`, which spends its approval."""
        with self._editing() as calls:
            known = calls.pop(call.id, None)
            if known and known.state == "approved":
                call = replace(known, state="used")
            elif known and known.state == "refused":
                call = replace(known, run=call.run, asked_at=call.asked_at)
            # What an earlier worker wanted is not what this one is about to ask the person for.
            waiting = [each for each in calls.values() if each.state == "asked"]
            kept = [each for each in waiting if each.run == call.run][1 - MAX_WAITING :]
            for each in waiting:
                if each not in kept:
                    del calls[each.id]
            calls[call.id] = call
        return call

    def decide(self, ids: Sequence[str], state: State, author: str, reason: str = "") -> None:
        """A call that has run in the meantime stays used, so one approval never allows two."""
        with self._editing() as calls:
            for id in ids:
                if id in calls and calls[id].state != "used":
                    calls[id] = replace(calls[id], state=state, decided_by=author, reason=masked(reason))

    @contextmanager
    def _editing(self) -> Iterator[dict[str, HeldCall]]:
        with self._document.edit() as stored:
            calls = {call.id: call for call in self._parse(stored)}
            yield calls
            stored["calls"] = [asdict(call) for call in calls.values()]

    def _parse(self, stored: Mapping[str, Any]) -> list[HeldCall]:
        try:
            calls = [HeldCall(**each) for each in stored.get("calls", [])]
            if all(map(_is_sound, calls)):
                return calls
        except (TypeError, ValueError):
            pass
        raise StoreError(self._document.path, "damaged: not a list of calls; delete it to be asked again")


def _is_sound(call: HeldCall) -> bool:
    datetime.fromisoformat(call.asked_at)
    if not isinstance(call.rules, dict) or call.state not in get_args(State):
        return False
    texts = (call.id, call.tool, call.text, call.folder, call.decided_by, call.reason, *call.rules.values())
    return all(isinstance(text, str) for text in texts)


def cards_with_calls(folder: Path, board: str) -> set[str]:
    """Each card's `file_name`."""
    return {path.stem for path in (folder / "approvals" / file_name(board)).glob("*.json")}
