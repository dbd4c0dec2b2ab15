"""Prompts and replies as files. A prompt's id is its digest, so a reply can only answer that very prompt."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from upheld.rulings.matching.judge import Messages

from ..corpus import read_json_lines
from ..errors import InputError, describe

REPLIES = "replies.jsonl"


class Reply(BaseModel):
    id: str
    text: str
    model: str | None = None
    """Only in a file that holds several models' replies."""
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None
    seconds: float | None = Field(None, ge=0, allow_inf_nan=False)
    """How long the call took, without any earlier tries."""
    cut_off: bool | None = None


class Prompt(NamedTuple):
    messages: Messages
    can_use: Callable[[Reply], bool]
    """Whether the plugin would act on this reply, had it come in time. No other is cached."""


class Failure(NamedTuple):
    cause: str
    status: str = "error"
    timed_out: bool = False


def prompt_id(messages: Messages) -> str:
    return hashlib.sha256(json.dumps(messages, sort_keys=True).encode()).hexdigest()[:32]


def write_prompts(path: Path, prompts: Mapping[str, Messages]) -> None:
    if path.is_file() and not _holds_prompts(path):
        raise InputError("--write-prompts would overwrite this file, which does not hold prompts", path)
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (json.dumps({"id": id, "messages": messages}) + "\n" for id, messages in prompts.items())
    path.write_text("".join(lines), encoding="utf-8", newline="\n")


def _holds_prompts(path: Path) -> bool:
    try:
        return all(fields.keys() == {"id", "messages"} for _, fields in read_json_lines(path))
    except InputError:
        return False


def replies_text(replies: Iterable[Reply]) -> str:
    ordered = sorted(replies, key=lambda reply: (reply.model or "", reply.id))
    return "".join(reply.model_dump_json(exclude_none=True) + "\n" for reply in ordered)


def read_judges(path: Path) -> dict[str | None, dict[str, Reply]]:
    """Replies by their model, which is None where a line names none, and then by the prompt's id."""
    judges: dict[str | None, dict[str, Reply]] = {}
    for number, fields in read_json_lines(path):
        try:
            # Batch APIs give null for an empty reply. The judge then finds it malformed, as it would live.
            reply = Reply.model_validate({**fields, "text": ""} if fields.get("text", "") is None else fields)
        except ValidationError as error:
            raise InputError(describe(error), path, number) from None
        if judges.setdefault(reply.model, {}).setdefault(reply.id, reply).text != reply.text:
            raise InputError(f"a second, different reply to the prompt {reply.id}", path, number)
    return judges


def read_replies(path: Path) -> dict[str, Reply]:
    """Of a file with one model's replies."""
    return next(iter(read_judges(path).values()), {})
