"""The usable replies that an endpoint has given, so that a run resumes and nothing is paid for twice."""

import json
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from .replies import Reply

CACHE = "cache.jsonl"
_LINE_START = b'{"v": 1, "source": '


def check_cache(path: Path) -> None:
    """Refuse a file that is not a cache, since replies would be appended to it."""
    if path.exists() and not is_cache(path):
        raise InputError(
            "is not a cache of replies, and would be written to; name another with --cache", path
        )


def is_cache(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _LINE_START.startswith(file.read(100).lstrip()[: len(_LINE_START)])


def cached_replies(path: Path, source: str) -> dict[str, Reply]:
    replies = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError, KeyError, TypeError):  # A damaged line only costs one more call.
            fields = json.loads(line)
            if fields["source"] == source:
                replies[fields["id"]] = Reply.model_validate(fields)
    return replies


def add_reply(path: Path, source: str, reply: Reply) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        # The leading line feed closes a line that an interrupted run left unfinished.
        file.write("\n" + json.dumps({"v": 1, "source": source, **reply.model_dump(exclude_none=True)}))
