"""Typing into Hermes's classic chat through a pipe, and reading what it printed."""

import re
from collections.abc import Sequence

_ESCAPE = re.compile(r"\x1b\[[0-9;?]* ?[A-Za-z]")
# Newer hosts draw as on a terminal: the banner, then an input area for as long as pasting is switched on.
_INPUT_AREA = re.compile(r"(?:\A.*?)?\x1b\[\?2004h.*?(?:\x1b\[\?2004l|\Z)", re.DOTALL)
_SESSION = re.compile(r"^(?:session_id:|Session:| *hermes --resume) +(\S+)\s*$", re.MULTILINE)
_BANNER = re.compile(r"\A.*?^Welcome to Hermes[^\n]*\n", re.MULTILINE | re.DOTALL)
# Hermes 0.19 erases nothing, so its input area is printed again after every line of output.
_FURNITURE = re.compile(
    r"""
      [─╭╮╰╯ ]* | ╭─.*╮                              # rules and the edges of boxes
    | .*⚕\ .*│.* | (?:⚕\ )?❯.*                       # the status bar and the prompt
    | .{0,4}[^\x00-\x7f].{0,15}\ [a-z]+ing\.\.\.     # the spinner
    | ✦\ Tip:.* | Warning:\ Input\ is\ not\ a\ terminal.*
    | \(tip\)\ Your\ message\ was\ queued.* | Duration:\ +[\dhms ]+
    """,
    re.VERBOSE,
)
_TICK = re.compile(r" {12,}\d{1,2}s?")  # The status bar's clock, redrawn alone.
_ECHO = re.compile(r"(?:● |⚙️ |Queued for the next turn: ) *(.+)")


def chat_arguments(quiet_line: str | None, session: str | None) -> list[str]:
    quiet = [] if quiet_line is None else ["--quiet", f"--query={quiet_line}"]
    return ["--cli", "chat", *quiet, *(["--resume", session] if session else [])]


def keystrokes(lines: Sequence[str], version: str | None) -> list[str]:
    """Text with a line break or a tab is pasted, or those would act as keys."""
    entered = (line if line.isprintable() else f"\x1b[200~{line.strip()}\x1b[201~" for line in lines)
    entries = [*entered, "/exit"]
    # Hermes 0.19 needs no pause before Enter, and would print each pause's half-typed line among its replies.
    return ["\r".join(entries)] if (version or "").startswith("0.19.") else entries


def session_in(output: str) -> str | None:
    found: list[str] = _SESSION.findall(output)
    return found[-1] if found else None


def readable(output: str, typed: Sequence[str] = ()) -> str:
    """What Hermes said to the person. The echo of their own lines is left out, or it would satisfy checks."""
    own = [part.strip() for line in (*typed, "/exit") for part in line.splitlines()]
    kept, in_echo = [], False
    for raw in _BANNER.sub("", _ESCAPE.sub("", _INPUT_AREA.sub("", output))).split("\n"):
        drawn = raw.rstrip().rpartition("\r")[2]
        line = drawn.strip()
        if _FURNITURE.fullmatch(line) or _TICK.fullmatch(drawn):
            continue
        echo = _ECHO.fullmatch(line)
        words = (echo[1] if echo else line).removesuffix("...")
        in_echo = bool(echo or in_echo) and any(part.startswith(words) for part in own)
        if not in_echo:
            kept.append(line)
    return "\n".join(kept)
