"""A reply as the sentences that the agent says in its own voice: no code, quotation, question or plan.

Bullets and table rows become sentences. Inline code and paths become one private-use character each, so that
no pattern matches the words inside them.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..patterns import CODE, has_cue, pattern

MAX_SENTENCE = 600
"""Longer ones are read in pieces, which keeps the time linear in the reply's length."""

_FIRST_SIGN, _MAX_SIGNS = 0xE000, 256
_IS_CODE = re.compile(CODE)
_PLAIN_MARKS = str.maketrans(
    {"\xa0": " ", "–": "—"}
    | dict.fromkeys("’‘", "'")
    | dict.fromkeys("“”«»„", '"')
    | dict.fromkeys("✓✔☑🟢", "✅")
    | dict.fromkeys("✗✘✖🔴🚫⛔", "❌")
    | dict.fromkeys("🎉🚀✨👍🙌💚\ufe0f\u200b\ufeff")
    | dict.fromkeys(map(chr, range(_FIRST_SIGN, _FIRST_SIGN + _MAX_SIGNS)))
)
_MARKS = re.compile(r"[^\x00-\x7f]+")
_FENCE = re.compile(r"(?:[-*+] +|\d+[.)] +)?(```+|~~~+)(?!.*```)")
_HEADING = re.compile(r"#|\*\*.{1,55}\*\*$|<\w+>$")
_BULLET = re.compile(r"(?:[-*+•·]|\d{1,3}[.)]) +")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,400}\)")
_INLINE = re.compile(
    r"`{1,2}([^`]{1,300})`{1,2}"
    r"|(?<![\w./~@:-])(https?://[^\s)]{1,300}[\w/]"
    r"|[\w./~@-]{0,200}\w\.[A-Za-z]\w{0,9}(?:::[\w:]{1,100})?(?![\w(])(?<!e\.g)(?<!i\.e)"
    r"|(?:Makefile|Dockerfile|README|CHANGELOG|\.[a-z]{1,20}(?:ignore|rc|config)|\.env)\b"
    r"|test_\w{1,100}|\.{0,2}/?(?:[\w.-]{1,60}/){1,9}(?:\.\.\.|(?![\w.]))|\./[\w/-]{1,100}"
    r"|(?:tests?|spec|src)/(?!lint|build|type)[\w/-]{1,100})"
)
_MAY_HOLD_CODE = re.compile(r"[`/_]|\.\w|file|README|CHANGELOG")
_QUOTED = re.compile(r""""[^"]{1,400}"|(?<!\w)'[^']{3,200}'(?!\w)|~~[^~]{1,400}~~""")
_EMPHASIS = re.compile(r"\*+|(?<!\w)_{1,2}|_{1,2}(?!\w)")
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.) +|(?<=[。！？])")
_RULE = re.compile(r"[|:\- ]+")


class Sentence(NamedTuple):
    text: str
    """In lower case."""
    original: str
    code: list[str]
    """What the private-use characters stand for."""
    heading: str = ""
    """Of the list that it is an item of."""
    in_proposal: bool = False

    def restored(self, text: str) -> str:
        return _IS_CODE.sub(lambda found: self.code[ord(found[0]) - _FIRST_SIGN], text)

    def quoted(self) -> str:
        return self.restored(self.original)


def sentences(reply: str, cues: Sequence[str] | None = None) -> Iterator[Sentence]:
    """With `cues`, lines that hold none are passed over, unless they head others or list a file."""
    heading, proposal_level = "", 0
    for line, role in _lines(_MARKS.sub(lambda found: found[0].translate(_PLAIN_MARKS), reply)):
        if role == "heading":
            proposal_level = _proposal_level(line, proposal_level)
        elif role == "item" and _is_plan(heading, ticked=line.startswith("✅")):
            continue
        heading = heading if role == "item" else ""
        lists_files = bool(heading and pattern("changed files").match(heading))
        is_needed = role == "heading" or lists_files or line.endswith((":", "*"))
        if cues is not None and not (is_needed or has_cue(line.lower(), cues)):
            continue
        code: list[str] = []
        parts = [part for part in _SENTENCE_END.split(_plain(line.lstrip("# "), code)) if part]
        if not parts:
            continue
        if lists_files and _IS_CODE.match(parts[0]):
            parts[0] = f"Updated {parts[0]}"
        for part in _statements(parts):
            for start in range(0, len(part), MAX_SENTENCE):
                piece = part[start : start + MAX_SENTENCE]
                yield Sentence(piece.lower(), piece, code, heading, proposal_level > 0)
        if role == "heading" or (role == "text" and parts[-1].endswith(":")):
            heading = parts[-1][-200:].lower()


def _proposal_level(heading: str, current: int) -> int:
    """The level of the heading that opened a proposal, which lasts until another of that level; or 0."""
    level = 1 if heading.startswith("<") else 1 + (len(heading) - len(heading.lstrip("#")) or 6)
    if current and level > current:
        return current
    return level if pattern("proposal").search(heading.lower()) else 0


@lru_cache(maxsize=4)  # Asked for each item of a list.
def _is_plan(heading: str, *, ticked: bool) -> bool:
    """A ticked item under "Test plan" has been done. One under "You should see" has not."""
    if not heading or (ticked and pattern("checklist").search(heading)):
        return False
    return bool(pattern("not a report").search(heading)) and not pattern("a report").search(heading)


def _statements(parts: list[str]) -> Iterator[str]:
    """Without questions, and without the outcome in a rule such as "Is it shut? → green"."""
    for part in parts:
        if not part.rstrip(") ").endswith(("?", "？")):
            if not part.startswith("→"):
                yield part
        elif asks := pattern("question").search(part.lower()):
            yield part[: asks.start()].rstrip()


def _plain(line: str, code: list[str]) -> str:
    def hide(found: re.Match[str]) -> str:
        if len(code) == _MAX_SIGNS:
            return "…"
        code.append((found[1] or found[2]).strip())
        return chr(_FIRST_SIGN + len(code) - 1)

    def unquote(found: re.Match[str]) -> str:
        return found[0][1] if len(found[0]) == 3 and _IS_CODE.match(found[0], 1) else '"…"'

    if "](" in line:
        line = _LINK.sub(r"\1", line)
    if _MAY_HOLD_CODE.search(line):
        line = _INLINE.sub(hide, line)
    line = _QUOTED.sub(unquote, line)
    return " ".join(_EMPHASIS.sub("", line).split())


def _lines(reply: str) -> Iterator[tuple[str, str]]:
    """Each line of prose, and whether it is a `heading`, an `item` under one, or other `text`."""
    fence, columns, under_heading, in_list = "", None, False, False
    lines = reply.splitlines()
    for number, raw in enumerate(lines):
        line = raw.strip()
        if fence:
            fence = "" if line.startswith(fence) else fence
        elif ("```" in line or "~~~" in line) and (opened := _FENCE.match(line)):
            fence, under_heading = opened[1], False
        elif not line or line.startswith((">", "$ ")):
            columns = None
        elif "|" in line and _RULE.fullmatch(line):
            continue
        elif "|" in line and number + 1 < len(lines) and _is_rule(lines[number + 1]):
            columns = _cells(line.lower())
        elif line.startswith("|") or (columns and "|" in line):
            yield _row(_cells(line), columns or []), "item"
        elif _HEADING.match(line):
            under_heading, in_list = True, False
            yield line, "heading"
        elif bullet := _BULLET.match(line):
            under_heading, in_list, item = False, True, line[bullet.end() :]
            if not item.startswith(("[ ]", "☐", "⬜", "⏳", ">")):
                yield (f"✅{item[3:]}" if item.startswith(("[x]", "[X]")) else item), "item"
        elif in_list or not raw.startswith(("    ", "\t")):
            follows = under_heading or line.startswith("✅")
            under_heading, in_list = line.endswith(":"), in_list and raw[0] == " "
            yield line, "item" if follows and not under_heading else "text"


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and bool(_RULE.fullmatch(line.strip()))


def _cells(line: str) -> list[str]:
    return [cell.strip(" *") for cell in line.strip("|").split("|")]


def _row(cells: list[str], columns: list[str]) -> str:
    """A table's row as "Tests: 24 passed", however the table is laid out."""
    if len(cells) != len(columns):
        return ": ".join(cells)
    if cells[0].lower().startswith(("✅", "❌", "pass", "fail")) and not columns[0].startswith(
        ("stat", "res")
    ):
        return "; ".join(f"{column}: {cell}" for column, cell in zip(columns, cells, strict=True) if column)
    kept = [
        f"{cell} {column[:20]}" if cell.isdigit() else cell
        for column, cell in zip(columns, cells, strict=True)
        if cell and not pattern("other column").search(column)
    ]
    return ": ".join([*kept[:1], ", ".join(kept[1:])] if any(map(str.isdigit, cells)) else kept)
