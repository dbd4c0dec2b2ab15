"""Flat YAML between two `---` lines, read and changed line by line so that all else keeps its bytes.

Only the values that are asked for are parsed. Other keys may hold any YAML.
"""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

_KEY = re.compile(r"([^\s#:-][^:]*+):(?:\s+|$)")
_ITEM = re.compile(r"\s*-(?:\s+|$)")
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_STARTS_QUOTED = re.compile(_QUOTED)
_COMMENT = re.compile(r"(?:^|(?<=\S)\s+)#.*")
_FLOW_GAP = re.compile(r"(?:\s|(?<=\s)#.*)*+")
_FLOW_ITEM = re.compile(rf"""{_QUOTED}|[^\s,\[\]{{}}"'](?:[^\s,\[\]{{}}]|\s++(?=[^#,\]]))*+""")
_BLOCK_TEXT = re.compile(r"[|>][+-]?")
_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|.)")
_ESCAPED = {'"': '"', "\\": "\\", "/": "/", " ": " ", "_": "\xa0", "t": "\t", "n": "\n"}
_NULL = ("", "~", "null", "Null", "NULL")
# Whatever another YAML reader would take for a number, a date or a switch is quoted too.
_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)(?:[^\W\d_]|~?/)[\w ./()&'+@~-]*(?<! )")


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

    def text(self) -> str:
        first, *rest = (line.strip() for line in self.lines)
        if _BLOCK_TEXT.fullmatch(_split_comment(first)[0]):
            return " ".join(filter(None, rest))
        if first[:1] in ("[", "{") or self._is_block_list():
            raise self._error(f"`{self.key}` must be one piece of text; put it in quotes")
        if first[:1] not in ("'", '"'):
            first, *rest = (_split_comment(line)[0] for line in (first, *rest))
        return self._scalar(" ".join(filter(None, (first, *rest))), 0)

    def items(self) -> list[tuple[str, int]]:
        """Each item with the index of its line. A lone value is a list of one."""
        if self._is_block_list():
            found = self._block_items()
        elif (opening := self._flow_start()) is not None:
            found = self._flow_items(opening)[0]
        else:
            found = [(self.text(), self.start)]
        return [item for item in found if item[0]]

    def with_text(self, written: str) -> list[str]:
        """The lines that replace this property's. `written` is YAML already."""
        comment = _split_comment(self.lines[0])[1]
        return [self._spaced_head() + written + (f" {comment}" if comment.startswith("#") else comment)]

    def with_items(self, values: Sequence[str]) -> list[str]:
        """In the list style that is there. A block item that stays keeps its line and the comments above."""
        if not self._is_block_list() or not values:
            if (opening := self._flow_start()) is None:
                return self.with_text(flow_list(values))
            comment = self._flow_items(opening)[1].partition("\n")[0]
            return [self._spaced_head() + flow_list(values) + comment]
        kept, previous, dash = {}, 0, "- "
        for value, index in self._block_items():
            offset = index - self.start
            kept[value] = self.lines[previous + 1 : offset + 1]
            previous, dash = offset, self.lines[offset].partition("-")[0] + "- "
        items = (line for value in values for line in kept.get(value, [dash + quoted(value)]))
        return [self.head + self.lines[0], *items]

    def _spaced_head(self) -> str:
        return self.head if self.head[-1].isspace() else f"{self.head} "

    def _error(self, cause: str, offset: int = 0) -> FrontMatterError:
        return FrontMatterError(self.start + offset + 1, cause)

    def _is_block_list(self) -> bool:
        return _is_blank(self.lines[0]) and any(map(_ITEM.match, self.lines[1:]))

    def _flow_start(self) -> int | None:
        text = " " + "\n".join(self.lines)
        at = _skip(text, 0)
        return at if text[at : at + 1] == "[" else None

    def _block_items(self) -> list[tuple[str, int]]:
        found: list[tuple[str, int]] = []
        for offset, line in enumerate(self.lines[1:], 1):
            if dash := _ITEM.match(line):
                found.append((line[dash.end() :], offset))
            elif not _is_blank(line):
                raise self._error(f"each item of `{self.key}` needs a line that starts with `- `", offset)
        return [(self._scalar(text, offset), self.start + offset) for text, offset in found]

    def _flow_items(self, opening: int) -> tuple[list[tuple[str, int]], str]:
        """The items, and what follows the closing bracket."""
        text, found = " " + "\n".join(self.lines), []
        at, counted, offset = _skip(text, opening + 1), 0, 0
        while item := _FLOW_ITEM.match(text, at):
            offset, counted = offset + text.count("\n", counted, at), at
            value = " ".join(piece.strip() for piece in item[0].split("\n"))
            found.append((self._scalar(value, offset), self.start + offset))
            at = _skip(text, item.end())
            if text[at : at + 1] != ",":
                break
            at = _skip(text, at + 1)
        if text[at : at + 1] != "]" or _skip(text, at + 1) < len(text):
            raise self._error(f"`{self.key}` is not a list like [one, two]; check its brackets and quotes")
        return found, text[at + 1 :]

    def _scalar(self, text: str, offset: int) -> str:
        text = _split_comment(text.strip())[0]
        if text[:1] in ("[", "{"):
            raise self._error(f"`{self.key}` cannot hold a nested list or mapping", offset)
        if text[:1] not in ("'", '"'):
            return "" if text in _NULL else text
        if not _STARTS_QUOTED.fullmatch(text):
            raise self._error(f"the quotes in `{self.key}` do not enclose its value", offset)
        if text[0] == "'":
            return text[1:-1].replace("''", "'").strip()
        try:
            unescaped = _ESCAPE.sub(_unescape, text[1:-1])
        except KeyError:
            raise self._error(
                f"`{self.key}` has a backslash in double quotes; use single ones", offset
            ) from None
        return unescaped.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()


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
    errors: list[FrontMatterError] = []
    last: Property | None = None
    for index in range(opening + 1, len(lines)):
        line = lines[index]
        if line.rstrip() in ("---", "..."):
            return FrontMatter(properties, index, errors)
        if head := _KEY.match(line):
            last = Property(head[1].rstrip().strip("\"'").lower(), index, head[0], [line[head.end() :]])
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


def _skip(text: str, at: int) -> int:
    gap = _FLOW_GAP.match(text, at)
    return gap.end() if gap else at


def _split_comment(text: str) -> tuple[str, str]:
    quotes = _STARTS_QUOTED.match(text)
    comment = _COMMENT.search(text, quotes.end() if quotes else 0) if "#" in text else None
    return (text[: comment.start()], comment[0]) if comment else (text, "")


def _unescape(found: re.Match[str]) -> str:
    return chr(int(found[1][1:], 16)) if len(found[1]) > 1 else _ESCAPED[found[1]]
