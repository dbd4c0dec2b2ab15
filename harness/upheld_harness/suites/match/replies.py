"""Prompts and replies as files. A prompt's id is its digest, so a reply can only answer that very prompt."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, NonNegativeInt, ValidationError

from upheld.rulings.matching.judge import Messages

from ...corpus import read_json_lines
from ...errors import InputError, describe

REPLIES = "replies.jsonl"


class Reply(BaseModel):
    id: str
    text: str
    prompt_tokens: NonNegativeInt | None = None
    completion_tokens: NonNegativeInt | None = None


class Failure(NamedTuple):
    cause: str
    status: str = "error"


def prompt_id(messages: Messages) -> str:
    return hashlib.sha256(json.dumps(messages, sort_keys=True).encode()).hexdigest()[:32]


def write_prompts(path: Path, prompts: Mapping[str, Messages]) -> None:
    _write_lines(path, (json.dumps({"id": id, "messages": messages}) for id, messages in prompts.items()))


def write_replies(path: Path, replies: Iterable[Reply]) -> None:
    ordered = sorted(replies, key=lambda reply: reply.id)
    _write_lines(path, (reply.model_dump_json(exclude_none=True) for reply in ordered))


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


def read_replies(path: Path) -> dict[str, Reply]:
    replies: dict[str, Reply] = {}
    for number, fields in read_json_lines(path):
        try:
            # Batch APIs give null for an empty reply. The judge then finds it malformed, as it would live.
            reply = Reply.model_validate({**fields, "text": ""} if fields.get("text", "") is None else fields)
        except ValidationError as error:
            raise InputError(describe(error), path, number) from None
        if replies.setdefault(reply.id, reply).text != reply.text:
            raise InputError(f"a second, different reply to the prompt {reply.id}", path, number)
    return replies
