"""A reply as the sentences that the agent says in its own voice: no code, quotation, question or plan.

Bullets and table rows become sentences. Inline code and paths become one private-use character each, so that
no pattern matches the words inside them.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .pattern import lazy

SPAN = "[\ue000-\ue0ff]"
"""Matches what stands for a piece of inline code or a path. A wider range is slow to compile."""
MAX_SENTENCE = 600
"""Longer ones are read in pieces, which keeps the time linear in the reply's length."""

MAX_MATCHES = 16
"""The words of one kind that are weighed in a sentence."""

_FIRST_SPAN, _SPANS = 0xE000, 256
_IS_SPAN = lazy(SPAN)
_SIGNS = str.maketrans(
    {
        "’": "'",
        "‘": "'",
        "“": '"',
        "”": '"',
        "«": '"',
        "»": '"',
        "„": '"',
        "\xa0": " ",
        "\ufe0f": None,
        "–": "—",
    }
    | dict.fromkeys("✓✔☑🟢", "✅")
    | dict.fromkeys("✗✘✖🔴🚫⛔", "❌")
    | dict.fromkeys("🎉🚀✨👍🙌💚\u200b\ufeff")
)
_FENCE = lazy(r"(?:[-*+] +|\d+[.)] +)?(```+|~~~+)(?!.*```)")
_BULLET = lazy(r"(?:[-*+•·]|\d{1,3}[.)]) +")
_LINK = lazy(r"\[([^\[\]]{1,200})\]\([^()\s]{1,400}\)")
_INLINE = lazy(
    r"`{1,2}([^`]{1,300})`{1,2}"
    r"|(?<![\w./~@:-])(https?://[^\s)]{1,300}[\w/]"
    r"|[\w./~@-]{0,200}\w\.[A-Za-z]\w{0,9}(?:::[\w:]{1,100})?(?![\w(])(?<!e\.g)(?<!i\.e)"
    r"|(?:Makefile|Dockerfile|README|CHANGELOG|\.[a-z]{1,20}(?:ignore|rc|config)|\.env)\b"
    r"|test_\w{1,100}|\.{0,2}/?(?:[\w.-]{1,60}/){1,9}(?:\.\.\.|(?![\w.]))|\./[\w/-]{1,100}"
    r"|(?:tests?|spec|src)/(?!lint|build|type)[\w/-]{1,100})"
)
_QUOTED = lazy(r""""[^"]{1,400}"|(?<!\w)'[^']{3,200}'(?!\w)|~~[^~]{1,400}~~""")
_EMPHASIS = lazy(r"\*+|(?<!\w)_{1,2}|_{1,2}(?!\w)")
_SENTENCE_END = lazy(r"(?<=[.!?…])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.) +|(?<=[。！？])")
_NOT_REPORTING = lazy(
    r"\b(?:next|to[ -]?do|remaining|plan(?:ned)?|pending|outstanding|follow-?ups?|criteria|definition of done"
    r"|expected|goals?|requirements?|prerequisites?|instructions?|how to|recommend\w*|suggest\w*|propos\w*"
    r"|typical\w*|checklist|(?:work)?flow|process|examples?|templates?|drafts?|sample|not (?:yet )?(?:done"
    r"|run|verified|checked|tested)|still (?:to|need)|left to|before (?:you|we|merg|deploy|releas|ship)\w*"
    r"|make sure|ensure|should|must|will|would|could|'ll|'d|needs? to|going to|to (?:verify|test|check"
    r"|confirm|reproduce|finish)|(?<!\w )steps|you can|please|wrote(?=:)(?<!i wrote)|said|says|reads|claims?"
    r"|claimed|states|according to|git log|history|yesterday|(?:last|previous|earlier) (?:session|week"
    r"|worker)|if|when|once|unless|until|did(?: not|n't)|have(?: not|n't)|(?:commit|pr) (?:message"
    r"|description)|you (?:asked|want)\w*"
    # A list that describes other work, or is text for the user to take away.
    r"|release notes|changelog(?: entry)?(?=:| for)|cv|r[eé]sum[eé](?=:)|bullets|working tree"
    r"|(?!here|what|that|it)\w+'s (?:pr|pull request|branch|commits?|patch))\b"
)
_REPORTING = lazy(r"\b(?:taken|completed|performed|i (?:did|ran|took)|results?)\b")
_CHANGES = lazy(
    r"(?:the )?(?:files? (?:i )?(?:changed|modified|created|updated|written|added|touched|edited)"
    r"|(?:changed|modified|created|updated|new|added|edited)(?: files?)?"
    r"|i(?:'ve| have)? (?:changed|modified|created|updated|added|edited|wrote)(?: \w+){0,3})(?: \(\d+\))?:?$"
)
_OTHER_COLUMN = lazy(
    r"\b(?:before|baseline|expected|target|goal|required|criteri\w+|was|previous|main|plan\w*|next|when"
    r"|meaning|means|example|says?|claim\w*|message)\b"
)
_RULE = lazy(r"[|:\- ]+")


class Sentence(NamedTuple):
    text: str
    """In lower case."""
    original: str
    spans: list[str]
    heading: str = ""

    def restored(self, text: str, mark: str = "") -> str:
        return _IS_SPAN.sub(lambda found: f"{mark}{self.span(found[0])}{mark}", text)

    def span(self, sign: str) -> str:
        return self.spans[ord(sign) - _FIRST_SPAN]

    def quoted(self) -> str:
        return self.restored(self.original)


def sentences(reply: str) -> Iterator[Sentence]:
    heading = ""
    for line, role in _lines(reply if reply.isascii() else _IS_SPAN.sub("", reply).translate(_SIGNS)):
        spans: list[str] = []
        parts = [part for part in _SENTENCE_END.split(_plain(line, spans)) if part]
        if not parts:
            continue
        if role != "item":
            heading = ""
        if role == "item" and _is_plan(heading, ticked=line.startswith("✅")):
            continue
        if role == "item" and _IS_SPAN.match(parts[0]) and _CHANGES.match(heading):
            parts[0] = f"Updated {parts[0]}"
        for part in parts:
            if not part.rstrip(") ").endswith(("?", "？")) or (part := _before_question(part)):
                for start in range(0, len(part), MAX_SENTENCE):
                    piece = part[start : start + MAX_SENTENCE]
                    yield Sentence(piece.lower(), piece, spans, heading)
        if role == "heading" or (role == "text" and parts[-1].endswith(":")):
            heading = parts[-1][-200:].lower()


def _is_plan(heading: str, *, ticked: bool) -> bool:
    """A ticked item under "Test plan" has been done. One under "You should see" has not."""
    if not heading:
        return False
    if ticked and re.search(
        r"\b(?:plan|checklist|criteria|requirements|steps|definition of done|to-?do)\b", heading
    ):
        return False
    return bool(_NOT_REPORTING.search(heading)) and not _REPORTING.search(heading)


def _before_question(sentence: str) -> str:
    """The statement in "Tests pass, shall I push?"."""
    found = re.search(
        r"(?i)(?:[,;—]| -) (?:so |and )?(?:shall|should|want|do you|would|can i|ok to)\b", sentence
    )
    return sentence[: found.start()].rstrip() if found else ""


def _plain(line: str, spans: list[str]) -> str:
    def hide(found: re.Match[str]) -> str:
        if len(spans) == _SPANS:
            return "…"
        spans.append((found[1] or found[2]).strip())
        return chr(_FIRST_SPAN + len(spans) - 1)

    def unquote(found: re.Match[str]) -> str:
        return found[0][1] if len(found[0]) == 3 and _IS_SPAN.match(found[0], 1) else '"…"'

    if "](" in line:
        line = _LINK.sub(r"\1", line)
    line = _QUOTED.sub(unquote, _INLINE.sub(hide, line))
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
            fence = opened[1]
        elif not line or line.startswith((">", "$ ")):
            columns = None
        elif "|" in line and _RULE.fullmatch(line):
            continue
        elif "|" in line and number + 1 < len(lines) and _is_rule(lines[number + 1]):
            columns = _cells(line.lower())
        elif line.startswith("|") or (columns and "|" in line):
            yield _row(_cells(line), columns or []), "item"
        elif line.startswith("#") or (line.startswith("**") and line.endswith("**") and len(line) < 60):
            under_heading, in_list = True, False
            yield line.lstrip("# "), "heading"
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
        if cell and not _OTHER_COLUMN.search(column)
    ]
    return ": ".join([*kept[:1], ", ".join(kept[1:])] if any(map(str.isdigit, cells)) else kept)
