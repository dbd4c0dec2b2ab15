"""One Markdown file as a client or a project."""

import codecs
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .errors import NotebookError, malformed
from .frontmatter import FrontMatter, FrontMatterError, read_front_matter
from .names import ID, ID_RULE, core, folded, words
from .sections import Outline, Section, outline

MAX_BYTES = 1 << 20
STATUSES = {"client": ("active", "paused", "former"), "project": ("active", "historical")}
TEXT_KEYS = ("engagements", "id", "name", "status", "client", "updated")
LIST_KEYS = ("aliases", "locations")

_NEWLINE = re.compile(r"\r\n|\n|\r")
_CLAIMS_TO_BE_RECORD = re.compile(r"\s*engagements\s*:\s*[\"']?(?:client|project)\b", re.IGNORECASE)


class Problem(NamedTuple):
    line: int
    code: str
    cause: str


class Name(NamedTuple):
    """One thing that a record is called, in the forms that lookup compares."""

    field: str
    value: str
    folded: str
    words: tuple[str, ...]
    letters: str
    core: tuple[str, ...]
    core_letters: str

    @classmethod
    def of(cls, field: str, value: str) -> "Name":
        split = words(value)
        telling = core(split)
        return cls(field, value, folded(value), split, "".join(split), telling, "".join(telling))


@dataclass(frozen=True, eq=False)
class Entry:
    """A record's properties. With `problems`, they are as much as could be read."""

    path: str
    """From the library's root, with forward slashes."""
    kind: str
    id: str
    name: str
    status: str
    client: str
    updated: str
    aliases: tuple[str, ...]
    locations: dict[str, int]
    """Each with its line."""
    lines: dict[str, int]
    """The line of each key."""
    problems: tuple[Problem, ...]

    @cached_property
    def names(self) -> list[Name]:
        given = [("name", self.name), *(("alias", alias) for alias in self.aliases), ("id", self.id)]
        return [Name.of(field, value) for field, value in given if value]

    def brief(self) -> dict[str, str | None]:
        return {
            "id": self.id,
            "kind": self.kind,
            "name": self.name,
            "status": self.status,
            "client": self.client or None,
            "path": self.path,
        }

    def error(self) -> NotebookError:
        return malformed(self.path, self.problems[0].line, self.problems[0].cause)


class Record:
    def __init__(self, entry: Entry, data: bytes, text: str, lines: list[str], front: FrontMatter) -> None:
        """`lines` are without their endings."""
        self.entry, self.data, self.text, self.lines, self.front = entry, data, text, lines, front

    @property
    def rev(self) -> str:
        return revision(self.data)

    @cached_property
    def outline(self) -> Outline:
        return outline(self.lines, self.front.end + 1)

    def titled(self, title: str) -> list[Section]:
        return [section for section in self.outline.sections if folded(section.title) == folded(title)]

    def body(self, section: Section) -> str:
        return "\n".join(self.lines[section.start : section.end])

    def unwritable(self) -> Problem | None:
        """Why an edit could not keep every other byte, or would land in the wrong place."""
        try:
            self.data.decode()
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            return Problem(line, "encoding", "not UTF-8; save it as UTF-8 before updating it")
        endings = _NEWLINE.findall(self.text)
        if odd := next((line for line, ending in enumerate(endings, 1) if ending != endings[0]), None):
            return Problem(odd, "mixed_line_endings", "line endings are mixed; save it with one kind")
        if (fence := self.outline.open_fence) is not None:
            return Problem(fence + 1, "open_fence", "this code fence is never closed")
        return None

    def encode(self, lines: Sequence[str]) -> bytes:
        """`lines` with this file's byte order mark, line endings and final newline."""
        newline = found[0] if (found := _NEWLINE.search(self.text)) else "\n"
        mark = codecs.BOM_UTF8 if self.data.startswith(codecs.BOM_UTF8) else b""
        return mark + (newline.join(lines) + newline * self.text.endswith(("\n", "\r"))).encode()


def revision(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def split_lines(text: str) -> list[str]:
    # Not splitlines(), which also splits at form feeds and other characters that an edit must keep.
    lines = _NEWLINE.split(text) if "\r" in text else text.split("\n")
    return lines if lines[-1] else lines[:-1]


def parse_record(path: str, data: bytes) -> Record | None:
    """None for a file that does not claim to be a record."""
    text = _decode(data)
    lines = split_lines(text)
    front = read_front_matter(lines)
    if front is None:
        return None
    if "engagements" not in front.properties and not any(map(_CLAIMS_TO_BE_RECORD.match, lines[: front.end])):
        return None
    return Record(_entry(path, front), data, text, lines, front)


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def _entry(path: str, front: FrontMatter) -> Entry:
    errors = list(front.errors)
    texts = dict.fromkeys(TEXT_KEYS, "")
    lists: dict[str, dict[str, int]] = {key: {} for key in LIST_KEYS}
    for key, found in front.properties.items():
        try:
            if key in texts:
                texts[key] = found.text()
            elif key in lists:
                lists[key] = {value: index + 1 for value, index in found.items()}
        except FrontMatterError as error:
            errors.append(error)
    lines = {key: found.start + 1 for key, found in front.properties.items()}
    kind, status = texts["engagements"].lower(), texts["status"].lower() or "active"
    problems = [Problem(error.line, "malformed", str(error)) for error in errors]
    if not problems:  # A value that could not be read would be reported a second time, as missing.
        faults = _faults(kind, status, texts).items()
        problems = [Problem(lines.get(key, 1), "malformed", cause) for key, cause in faults]
    client = "" if kind == "client" else texts["client"]
    return Entry(
        path,
        kind,
        texts["id"],
        texts["name"],
        status,
        client,
        texts["updated"],
        tuple(lists["aliases"]),
        lists["locations"],
        lines,
        tuple(sorted(problems)),
    )


def _faults(kind: str, status: str, texts: dict[str, str]) -> dict[str, str]:
    if kind not in STATUSES:
        return {"engagements": "`engagements` must be client or project"}
    faults = {}
    for key in ("id", "name", "client") if kind == "project" else ("id", "name"):
        if not texts[key]:
            faults[key] = f"`{key}` is missing"
        elif key != "name" and not ID.fullmatch(texts[key]):
            faults[key] = f"`{key}` must be an id: {ID_RULE}"
    if status not in STATUSES[kind]:
        faults["status"] = f"`status` must be {' or '.join(STATUSES[kind])}"
    return faults
