"""The record of one attempt: one scenario in one mode. Rows are derived from this and nothing else."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, JsonValue, ValidationError

from ...errors import InputError, describe
from ...redact import Redactor
from .format import Expectation, Mode


class Call(BaseModel):
    tool: str
    args: str


class Message(BaseModel):
    role: str
    text: str = ""
    tool: str | None = None
    """The tool whose result this is."""
    calls: list[Call] = []


class Request(BaseModel):
    kind: Literal["turn", "side"]
    """A turn of the worker, or a side call such as the judge's."""
    status: int
    reply: str = ""
    """Kept for side calls and errors. The replies to turns are among the messages."""
    flaw: Literal["cut off", "empty"] | None = None
    """Why a reply with status 200 was of no use."""


class Worker(BaseModel):
    messages: list[Message] = []
    """What the provider saw during this step, of a worker or a chat, without the system prompt."""
    requests: list[Request] = []
    killed: bool = False


class Command(BaseModel):
    program: str = "hermes"
    args: list[str]
    typed: list[str] = []
    """The person's lines, in a chat."""
    exit_code: int
    stdout: str = ""
    stderr: str = ""


class Event(BaseModel):
    kind: str
    reason: str | None = None


class CardState(BaseModel):
    """A card as the board's database has it."""

    status: str
    summary: str = ""
    events: list[Event] = []
    comments: list[str] = []
    files: dict[str, str] = {}
    """The workspace's files that the step checks, where they exist."""


class StepRecord(BaseModel):
    name: str | None = None
    card: str | None = None
    folder: str | None = None
    expect: list[Expectation] = []
    """The checks for this mode and provider, with their variables filled in."""
    skipped: bool = False
    """It needs the scripted worker, and the provider was real."""
    cut: bool = False
    """An earlier step failed, and the run was asked to stop there."""
    error: str | None = None
    """Why the step could not be carried out. No later step was tried."""
    commands: list[Command] = []
    worker: Worker | None = None
    cards: dict[str, CardState] = {}
    files: dict[str, str] = {}
    """The folder's files that the step checks, where they exist."""
    home_files: dict[str, str] = {}


class Transcript(BaseModel):
    version: Literal[1]
    scenario: str
    mode: Mode
    repeat: int
    model: str | None = None
    """None for the scripted provider."""
    host: str | None = None
    """Set in a run on several hosts."""
    settings: dict[str, JsonValue] = {}
    steps: list[StepRecord]


def write_transcript(path: Path, transcript: Transcript, redactor: Redactor) -> None:
    data = transcript.model_dump(exclude_defaults=True)
    for step in data["steps"]:
        # Only free text is redacted: a host named "done" or "tool" must not change what a record means.
        _redact(step, redactor)
    data["settings"] = redactor.data(transcript.settings)
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


_FIXED_WORDS = {
    "name",
    "card",
    "cards",
    "folder",
    "program",
    "modes",
    "status",
    "kind",
    "role",
    "tool",
    "flaw",
}


def _redact(record: dict[str, JsonValue], redactor: Redactor) -> None:
    for key, value in record.items():
        if key in ("files", "home_files") and isinstance(value, dict):
            record[key] = {redactor.text(name): redactor.data(item) for name, item in value.items()}
            continue
        if key == "cards" and isinstance(value, dict):
            value = list(value.values())  # Keyed by the scenario's own names, which could be any of ours.
        children = [
            item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)
        ]
        for child in children:
            _redact(child, redactor)
        if not children and key not in _FIXED_WORDS:
            record[key] = redactor.data(value)


def read_transcript(path: Path) -> Transcript:
    try:
        return Transcript.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None
    except ValidationError as error:
        raise InputError(f"not a transcript that this version can read ({describe(error)})", path) from None
