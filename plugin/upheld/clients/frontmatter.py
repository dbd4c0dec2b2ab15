"""Flat YAML between two `---` lines, changed line by line so that all else keeps its bytes.

Each value that is asked for is parsed alone, so a fault under another key does no harm.
"""

import json
import re
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NamedTuple

MAX_VALUE_CHARACTERS = 65_536

_KEY = re.compile(r"([^\s#:-][^:]*+):(?:\s+|$)")
_ITEM = re.compile(r"\s*-(?:\s+|$)")
_STARTS_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'""")
_COMMENT = re.compile(r"(?:^|(?<=\S)\s+)#.*")
_ANCHOR = re.compile(r"(?:^|\s)&\S")
_NULL = ("", "~", "null", "Null", "NULL")
# Whatever another YAML reader would take for a number, a date or a switch is quoted too.
_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)(?:[^\W\d_]|~?/)[\w ./()&'+@~-]*(?<! )")

# What the tools write. A YAML library would take most of the time that reading a large library takes.
_SIMPLE_TEXT = re.compile(r""""([^"\\]*)"|([^"'\[{&*!|>#][^#]*)""")
_SIMPLE_LIST = re.compile(r"\[([\w ,./()+~-]*)\]")

_ADVICE = "check its brackets and quotes, and put a backslash in single quotes"


class FrontMatterError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


class Property(NamedTuple):
    key: str
    start: int
    """The index of its first line in the file."""
    head: str
    """The key as written, with its colon and the space after it."""
    lines: list[str]
    """What follows the head, then the lines that continue it."""
    siblings: "Sequence[Property]" = ()
    """The file's properties, among which an alias finds its anchor."""

    def text(self) -> str:
        if simple := _SIMPLE_TEXT.fullmatch(self._only_line()):
            return "" if simple[2] in _NULL else (simple[1] or simple[2] or "").strip()
        node, _ = self._node()
        if node.id != "scalar":
            raise self._error(f"`{self.key}` must be one piece of text; put it in quotes")
        return _text_of(node)

    def items(self) -> list[tuple[str, int]]:
        """Each item with the index of its line. A lone value is a list of one."""
        line = self._only_line()
        if simple := _SIMPLE_LIST.fullmatch(line):
            return [(item, self.start) for item in map(str.strip, simple[1].split(",")) if item not in _NULL]
        node, skipped = (None, 0) if _SIMPLE_TEXT.fullmatch(line) else self._node()
        if node is None or node.id == "scalar":
            return [(text, self.start)] if (text := self.text()) else []
        if node.id != "sequence" or any(item.id != "scalar" for item in node.value):
            raise self._error(f"`{self.key}` cannot hold a nested list or mapping; put each item in quotes")
        found = [(_text_of(item), self.start + max(item.start_mark.line - skipped, 0)) for item in node.value]
        return [item for item in found if item[0]]

    def with_text(self, written: str) -> list[str]:
        """The lines that replace this property's. `written` is YAML already."""
        comment = _split_comment(self.lines[0])[1]
        return [self._spaced_head() + written + (f" {comment}" if comment.startswith("#") else comment)]

    def with_items(self, values: Sequence[str]) -> list[str]:
        """In the list style that is there. A block item that stays keeps its lines and the comments above."""
        node, skipped = (None, 0) if _SIMPLE_TEXT.fullmatch(self._only_line()) else self._node()
        if node is None or node.id != "sequence" or node.start_mark.line < skipped:
            return self.with_text(flow_list(values))
        if node.flow_style:
            comment = _untabbed(self._as_yaml()[node.end_mark.line - skipped])[node.end_mark.column :]
            return [self._spaced_head() + flow_list(values) + comment]
        if not values:
            return self.with_text(flow_list(values))
        kept, previous = {}, 0
        for item in node.value:
            # A `>` or `|` item ends at the start of the line after it.
            last = item.end_mark.line - skipped - (item.end_mark.column == 0)
            if last > previous:  # An alias has the place of its anchor.
                kept[_text_of(item)], previous = self.lines[previous + 1 : last + 1], last
        dash = next(line for line in self.lines[1:] if _ITEM.match(line)).partition("-")[0] + "- "
        items = (line for value in values for line in kept.get(value, [dash + quoted(value)]))
        return [self.head + self.lines[0], *items]

    def _spaced_head(self) -> str:
        return self.head if self.head[-1].isspace() else f"{self.head} "

    def _error(self, cause: str, offset: int = 0) -> FrontMatterError:
        return FrontMatterError(self.start + offset + 1, cause)

    def _only_line(self) -> str:
        return _split_comment(self.lines[0].strip())[0] if len(self.lines) == 1 else ""

    def _as_yaml(self) -> list[str]:
        return [f"key: {self.lines[0]}", *self.lines[1:]]

    def _node(self) -> tuple[Any, int]:
        """The value as the YAML library's node, and how many lines were parsed before this property's."""
        aliased = any("*" in line for line in self.lines)
        before = [each for each in self.siblings if aliased and each.start < self.start]
        anchors = [
            line for each in before if any(map(_ANCHOR.search, each.lines)) for line in each._as_yaml()
        ]
        text = "".join(f"{_untabbed(line)}\n" for line in (*anchors, *self._as_yaml()))
        if len(text) > MAX_VALUE_CHARACTERS:
            raise self._error(f"`{self.key}` is longer than {MAX_VALUE_CHARACTERS:,} characters")
        try:
            return _compose(text).value[-1][1], len(anchors)
        except Exception as error:  # Each library has errors of its own, and deep nesting a RecursionError.
            line = getattr(getattr(error, "problem_mark", None), "line", 0) - len(anchors)
            cause = getattr(error, "problem", None) or getattr(error, "reason", "it is nested too deeply")
            message = f"`{self.key}` is not valid YAML ({cause}); {_ADVICE}"
            raise self._error(message, min(max(line, 0), len(self.lines) - 1)) from None


class FrontMatter(NamedTuple):
    properties: dict[str, Property]
    """By their keys in lower case."""
    end: int
    """The index of the closing line."""
    errors: list[FrontMatterError]


def read_front_matter(lines: Sequence[str]) -> FrontMatter | None:
    opening = next((index for index, line in enumerate(lines) if line.strip()), None)
    if opening is None or lines[opening].rstrip() != "---":
        return None
    properties: dict[str, Property] = {}
    in_order: list[Property] = []
    errors: list[FrontMatterError] = []
    last: Property | None = None
    for index in range(opening + 1, len(lines)):
        line = lines[index]
        if line.rstrip() in ("---", "..."):
            return FrontMatter(properties, index, errors)
        if head := _KEY.match(line):
            key = head[1].rstrip().strip("\"'").lower()
            last = Property(key, index, head[0], [line[head.end() :]], in_order)
            in_order.append(last)
            if properties.setdefault(last.key, last) is not last:
                errors.append(FrontMatterError(index + 1, f"`{last.key}` is given twice"))
        elif _is_blank(line):
            continue
        elif last and (line[0].isspace() or line[0] in "]}" or _ITEM.match(line)):
            last.lines.extend(lines[last.start + len(last.lines) : index + 1])
        else:
            last = None
            errors.append(FrontMatterError(index + 1, "expected `key: value`, with a space after the colon"))
    return FrontMatter(
        properties, len(lines), [FrontMatterError(opening + 1, "no `---` closes the front matter")]
    )


def quoted(value: str) -> str:
    return value if _PLAIN.fullmatch(value) else json.dumps(value, ensure_ascii=False)


def flow_list(values: Sequence[str]) -> str:
    return f"[{', '.join(map(quoted, values))}]"


def _is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _split_comment(text: str) -> tuple[str, str]:
    quotes = _STARTS_QUOTED.match(text)
    comment = _COMMENT.search(text, quotes.end() if quotes else 0) if "#" in text else None
    return (text[: comment.start()], comment[0]) if comment else (text, "")


def _untabbed(line: str) -> str:
    """YAML forbids indenting with tabs, but editors do it."""
    text = line.lstrip("\t")
    return "  " * (len(line) - len(text)) + text


def _compose(text: str) -> Any:
    """Nodes, with the library that the host brings. A loaded value would turn `007` and `no` into others."""
    try:
        yaml = import_module("yaml")
    except ImportError:
        return import_module("ruamel.yaml").YAML(typ="safe", pure=True).compose(text)
    return yaml.compose(text, yaml.SafeLoader)


def _text_of(node: Any) -> str:
    """On one line, and with each pair of `\\u` escapes as the character that it stands for."""
    text = "" if not node.style and node.value in _NULL else str(node.value)
    text = " ".join(filter(None, map(str.strip, text.split("\n"))))
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
