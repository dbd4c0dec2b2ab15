"""The edits that an update is made of. Each changes the lines that it targets, and no others."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn

from .errors import NotebookError
from .frontmatter import flow_list, quoted
from .names import folded
from .record import LIST_KEYS, MAX_BYTES, Record, parse_record
from .sections import CHANGE_LOG, Section
from .values import body_value, invalid, line_value, list_value, status_value, title_value

MAX_OPERATIONS = 50
VERBS = {
    "set_property": "set",
    "replace_section": "replace",
    "append_to_section": "append to",
    "replace_line": "replace a line in",
    "remove_line": "remove a line from",
}
_SETTABLE = {
    "client": ("name", "status", "aliases"),
    "project": ("name", "status", "aliases", "client", "locations"),
}


@dataclass(frozen=True)
class Operation:
    op: str
    target: str
    """A property's key, or a section's title."""
    values: Sequence[str] = ()
    """The property's value or items, or the lines to write."""
    match: str = ""

    def summary(self) -> str:
        return f"{VERBS[self.op]} {self.target}"


def read_operations(given: object, kind: str) -> list[Operation]:
    if not isinstance(given, list) or not 0 < len(given) <= MAX_OPERATIONS:
        raise invalid(f"ops must be a list of 1 to {MAX_OPERATIONS} operations")
    operations = []
    for index, fields in enumerate(given):
        try:
            operations.append(_operation(fields, kind, f"ops[{index}]"))
        except NotebookError as error:
            error.details["op_index"] = index
            raise
    return operations


def _operation(fields: object, kind: str, where: str) -> Operation:
    if not isinstance(fields, Mapping) or (op := str(fields.get("op"))) not in VERBS:
        raise invalid(f"{where}.op must be one of {', '.join(VERBS)}")
    if op == "set_property":
        if (key := str(fields.get("key"))) not in _SETTABLE[kind]:
            raise invalid(f"{where}.key must be one of a {kind}'s {', '.join(_SETTABLE[kind])}")
        if key in LIST_KEYS:
            return Operation(op, key, list_value(fields.get("values"), f"{where}.values"))
        value = line_value(fields.get("value"), f"{where}.value")
        return Operation(op, key, [status_value(value, kind) if key == "status" else value])
    title = title_value(fields.get("section"), f"{where}.section")
    if folded(title) == folded(CHANGE_LOG):
        raise invalid(f"{where}: the {CHANGE_LOG} is written for you, from `source`")
    if op == "replace_section":
        return Operation(op, title, body_value(fields.get("body"), f"{where}.body"))
    match = "" if op == "append_to_section" else fields.get("match")
    if not isinstance(match, str) or (op != "append_to_section" and not match.strip()):
        raise invalid(f"{where}.match must be a part of exactly one line")
    if op == "remove_line":
        return Operation(op, title, (), match)
    if not (lines := body_value(fields.get("text"), f"{where}.text")):
        raise invalid(f"{where}.text is blank")
    return Operation(op, title, lines, match)


def apply(record: Record, operation: Operation) -> Record:
    if operation.op == "set_property":
        is_list = operation.target in LIST_KEYS
        return set_property(
            record, operation.target, operation.values if is_list else quoted(operation.values[0])
        )
    section = only_section(record, operation.target)
    if operation.op in ("replace_line", "remove_line"):
        index = _only_line(record, section or _no_section(record, operation.target), operation.match)
        edited = _spliced(record, index, index + 1, operation.values)
    elif section is None:
        if operation.op == "replace_section":
            _no_section(record, operation.target)
        return _with_section(record, operation.target, operation.values)
    else:
        end = _end_of_text(record, section)
        start = section.start if operation.op == "replace_section" else end
        edited = _spliced(record, start, end, operation.values)
    if edited.outline.open_fence is not None or edited.outline.headings != record.outline.headings:
        raise invalid(f"this would break a code fence in {operation.target}; replace the whole section")
    return edited


def set_property(record: Record, key: str, value: str | Sequence[str]) -> Record:
    """`value` is YAML text, or the items of a list."""
    found, end = record.front.properties.get(key), record.front.end
    if found is None:
        return _spliced(record, end, end, [f"{key}: {value if isinstance(value, str) else flow_list(value)}"])
    lines = found.with_text(value) if isinstance(value, str) else found.with_items(value)
    return _spliced(record, found.start, found.start + len(found.lines), lines)


def log_change(record: Record, line: str) -> Record:
    if logs := record.titled(CHANGE_LOG):
        return _spliced(record, logs[-1].end, logs[-1].end, [line])
    return _with_section(record, CHANGE_LOG, [line])


def only_section(record: Record, title: str) -> Section | None:
    found = record.titled(title)
    if len(found) > 1:
        lines = [section.heading + 1 for section in found]
        message = f"{record.entry.path}:{lines[1]}: a second section is called {title}; merge them by hand"
        raise NotebookError("ambiguous", message, lines=lines)
    return found[0] if found else None


def _end_of_text(record: Record, section: Section) -> int:
    """Before the horizontal rule that some people draw between sections, which is to stay last."""
    lines = record.lines[section.start : section.end]
    if len(lines) < 3 or lines[-1].strip() not in ("---", "***", "___") or lines[-2].strip():
        return section.end
    return section.start + max(at for at, line in enumerate(lines[:-1], 1) if line.strip())


def _no_section(record: Record, title: str) -> NoReturn:
    titles = [section.title for section in record.outline.sections]
    message = f"{record.entry.id} has no section {title}; append_to_section would add it"
    raise NotebookError("invalid_op", message, sections=titles)


def _only_line(record: Record, section: Section, match: str) -> int:
    wanted = unicodedata.normalize("NFC", match)
    found = [
        index
        for index in range(section.start, section.end)
        if wanted in unicodedata.normalize("NFC", record.lines[index])
    ]
    if len(found) != 1:
        message = f"`match` must be part of exactly one line of {section.title}, and is part of {len(found)}"
        raise NotebookError("invalid_op", message, matches=len(found))
    return found[0]


def _with_section(record: Record, title: str, lines: Sequence[str]) -> Record:
    logs = record.titled(CHANGE_LOG)
    at = logs[-1].heading if logs else len(record.lines)
    before = [""] if record.lines[at - 1].strip() else []
    return _spliced(record, at, at, [*before, f"## {title}", *lines, *([""] if logs else [])])


def _spliced(record: Record, start: int, end: int, lines: Sequence[str]) -> Record:
    data = record.encode([*record.lines[:start], *lines, *record.lines[end:]])
    if len(data) > MAX_BYTES:
        raise invalid("the record would be larger than 1 MiB; move its older notes to another file")
    edited = parse_record(record.entry.path, data)
    if edited is None or edited.entry.problems:
        raise invalid(f"this would leave {record.entry.path} malformed")
    return edited
