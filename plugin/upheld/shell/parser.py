"""Flatten shell grammar into the simple commands it holds.

The parser is lenient: it notes a mistake and reads on, since Bash runs the lines before one.
"""

import re
from contextlib import suppress
from itertools import islice
from typing import Literal

from .model import MAX_DEPTH, Redirect
from .progress import Progress, TooDeep
from .words import ASSIGNMENT, WordReader

_WORD_END = r"(?![^ \t\r\n;&|()<>])"
_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|while|until|for|select|do|done|case|esac|function|coproc"
    rf"|time[ \t]+-p|time(?![ \t]+-)|[{{}}!]|\[\[){_WORD_END}"
)
_OPERATOR = re.compile(r"\n|;;&?|;&?|&&|&(?!>)|\|[|&]?|\)")
_REDIRECT = re.compile(r"(\d*|\{\w+\})(<<<|<<-?|<[>&]|&>>?|>[>|&]|[<>](?!\())")
# Most arguments need no unquoting, and reading a run of them at once is much cheaper.
_PLAIN_ARGUMENTS = re.compile(r"(?: +[\w./=:,~*@%+-]++(?![^ \n|&;)]))+")
_DESCRIPTOR = re.compile(r"\d+-?|-")
_FUNCTION_MARK = re.compile(r"\([ \t]*\)")
_TEST_OPERATOR = re.compile(r"[\n&|()<>]")
_ESAC = re.compile(f"esac{_WORD_END}")
_IN = re.compile(f"in{_WORD_END}")
_CLOSERS = {
    "if": "fi",
    "case": "esac",
    "{": "}",
    **dict.fromkeys(("for", "select", "while", "until"), "done"),
}


class Simple:
    """A simple command. Mutable, because its heredoc and its place in a pipeline are read after it."""

    def __init__(self, piped_from: "Simple | None" = None) -> None:
        self.words: list[str] = []
        self.assignments: list[tuple[str, str]] = []
        self.redirects: list[Redirect] = []
        self.stdin: str | None = None
        self.piped_from = piped_from
        self.forked = piped_from is not None
        self.then = ""


Step = Simple | Literal["enter subshell", "leave subshell"]


def parse(text: str, progress: Progress, depth: int) -> list[Step]:
    """The steps of a script, as far as the limits allow."""
    steps: list[Step] = []
    with suppress(TooDeep):
        _Parser(text, progress, depth, steps).commands()
    last = next((step for step in reversed(steps) if isinstance(step, Simple)), None)
    if last and last.then == ";":
        last.then = ""
    return steps


class _Parser(WordReader):
    def __init__(self, text: str, progress: Progress, depth: int, steps: list[Step]) -> None:
        super().__init__(text, progress, depth)
        self._steps = steps
        self._heredocs: list[tuple[Simple, str, bool, bool]] = []

    def subshell(self) -> None:
        self.descend()
        # A heredoc opened outside starts after the outer line ends, not at a newline in here.
        outer, self._heredocs = self._heredocs, []
        self._steps.append("enter subshell")
        self.commands(in_parentheses=True)
        self._steps.append("leave subshell")
        outer.extend(self._heredocs)
        self._heredocs = outer
        self.depth -= 1

    def backticks(self, body: str) -> None:
        self._steps.append("enter subshell")
        self._reader(body).commands()
        self._steps.append("leave subshell")

    def commands(self, *, in_parentheses: bool = False) -> None:
        """Read to the end of the text, or past the closing parenthesis."""
        awaited: list[str] = []
        last: Simple | None = None
        joiner = ""
        while True:
            self.skip_blanks()
            if not self.peek():
                break
            operator = self.take(_OPERATOR)
            if not operator:
                last = self._command(awaited, last if joiner in ("|", "|&") else None)
                joiner = ""
            elif operator == "\n":
                if last and not joiner:
                    self._join(last, ";")
                self._read_heredocs(in_parentheses)
                last = last if joiner else None
            elif operator == ")" and in_parentheses:
                in_parentheses = False
                break
            elif operator in (";;", ";&", ";;&") and awaited[-1:] == ["esac"]:
                self._case_pattern()
            elif last is None or joiner or operator in (")", ";;", ";&", ";;&"):
                self.malformed()
            else:
                self._join(last, "|" if operator == "|&" else operator)
                last.forked |= operator in ("|", "|&", "&")
                last, joiner = (None, "") if operator in (";", "&") else (last, operator)
        if awaited or joiner or in_parentheses:
            self.malformed()

    def _join(self, last: Simple, operator: str) -> None:
        """After a group or a keyword, the operator belongs to the latest command that has words."""
        if not (last.words or last.assignments):
            latest = (step for step in islice(reversed(self._steps), MAX_DEPTH) if isinstance(step, Simple))
            last = next(latest, last)
        if operator != ";" or not last.then:
            last.then = operator

    def _reader(self, text: str) -> "_Parser":
        return _Parser(text, self.progress, self.depth + 1, self._steps)

    def _command(self, awaited: list[str], piped_from: Simple | None) -> Simple:
        simple = Simple(piped_from)
        if keyword := self.take(_KEYWORD):
            self._keyword(keyword, awaited, simple)
        elif self.peek() != "(":
            self._simple(simple)
        elif not self.arithmetic():
            self.expect("(")
            self.subshell()
        if simple.words or simple.assignments or simple.redirects:
            self._steps.append(simple)
        return simple

    def _keyword(self, keyword: str, awaited: list[str], simple: Simple) -> None:
        if keyword in _CLOSERS:
            awaited.append(_CLOSERS[keyword])
        elif keyword in ("fi", "esac", "done", "}") and (not awaited or awaited.pop() != keyword):
            self.malformed()
        if keyword in ("for", "select"):
            self._loop_header(simple)
        elif keyword == "case":
            self.word()
            self._skip_lines()
            self.expect("in")
            self._case_pattern()
        elif keyword == "function":
            self.word()
            self.skip_blanks()
            self.take(_FUNCTION_MARK)
        elif keyword == "[[":
            while (word := self.word()) != "]]":
                if word is None and not self.take(_TEST_OPERATOR):
                    self.malformed()
                    break

    def _loop_header(self, simple: Simple) -> None:
        self.skip_blanks()
        if self.arithmetic():
            return
        variable = self.word() or ""
        self.skip_blanks()
        if self.take(_IN):
            while (item := self.word()) is not None:
                simple.assignments.append((variable, item))

    def _case_pattern(self) -> None:
        self._skip_lines()
        if not _ESAC.match(self.text, self.position):
            self.accept("(")
            while self.word() is not None or self.accept("|"):
                pass
            self.expect(")")

    def _skip_lines(self) -> None:
        self.skip_blanks()
        while self.accept("\n"):
            self._read_heredocs(in_parentheses=False)
            self.skip_blanks()

    def _simple(self, simple: Simple) -> None:
        while True:
            if simple.words and (plain := self.take(_PLAIN_ARGUMENTS)):
                simple.words += plain.split()
            self.skip_blanks()
            start = self.position
            if redirect := _REDIRECT.match(self.text, start):
                self.position = redirect.end()
                self._redirect(simple, redirect[2])
            elif (word := self.word()) is None:
                break
            elif not simple.words and (name := ASSIGNMENT.match(self.text, start, self.position)):
                simple.assignments.append((name[1], word.partition("=")[2]))
            else:
                simple.words.append(word)
        if self.peek() == "(":
            if len(simple.words) == 1 and self.take(_FUNCTION_MARK):
                simple.words.clear()
            else:
                self.malformed()

    def _redirect(self, simple: Simple, operator: str) -> None:
        start = self.position
        target = self.word()
        if target is None:
            self.malformed()
        elif operator == "<<<":
            simple.stdin = target + "\n"
        elif operator.startswith("<<"):
            expands = self.text[start : self.position].strip() == target
            self._heredocs.append((simple, target, operator == "<<-", expands))
        elif operator != "<&" and not (operator == ">&" and _DESCRIPTOR.fullmatch(target)):
            simple.redirects.append(Redirect(operator, target))

    def _read_heredocs(self, in_parentheses: bool) -> None:
        pending, self._heredocs = self._heredocs, []
        for simple, delimiter, strip_tabs, expands in pending:
            body = self._lines_until(delimiter, strip_tabs, in_parentheses)
            simple.stdin = self._reader(body).expanding_text(in_quotes=False) if expands else body

    def _lines_until(self, delimiter: str, strip_tabs: bool, in_parentheses: bool) -> str:
        """A heredoc's body. Like Bash, this accepts the end of the text in place of the delimiter."""
        text, lines = self.text, []
        while self.position < len(text):
            end = text.find("\n", self.position) + 1 or len(text)
            line = text[self.position : end].lstrip("\t" if strip_tabs else "")
            self.position = end
            if line.startswith(delimiter):
                rest = line[len(delimiter) :]
                if in_parentheses and rest.startswith(")"):
                    self.progress.spend(len(rest))
                    self.position -= len(rest)
                    break
                if not rest.rstrip("\r\n"):
                    break
            lines.append(line)
        return "".join(lines)
