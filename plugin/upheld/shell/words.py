"""Read shell words: remove their quotes and find the substitutions inside them."""

import re
from abc import ABC, abstractmethod

from .model import Gap
from .progress import Progress

ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(?:\[[^\]]*\])?\+?=")

_BLANKS = re.compile(r"(?:[ \t\r]+|\\\n)*(?:#[^\n]*)?")
_BARE = re.compile(r"""[^ \t\r\n|&;()<>'"\\$`]*""")
_PLAIN_WORD = re.compile(_BARE.pattern + r"+(?![^ \t\r\n|&;)])")
_IN_QUOTES = re.compile(r'[^"\\$`]*')
_IN_BRACKETS = re.compile(r"""[^(){}'"\\$`]*""")
_ESCAPED_UNTIL = {end: re.compile(rf"(?:[^\\{end}]+|\\.)*+", re.DOTALL) for end in "'`"}
_BACKTICK_ESCAPE = r"\\([\\`$])"
_C_ESCAPE = r"\\(?:x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{4})|([0-7]{1,3})|([ntr\\'\"]))"
_PARENTHESIS = re.compile(r"[()]")


def unescape(text: str) -> str:
    """Decode backslash escapes as `$'...'` and `printf` do."""

    def decode(match: re.Match[str]) -> str:
        byte, point, octal, letter = match.groups()
        if letter:
            return {"n": "\n", "t": "\t", "r": "\r"}.get(letter, letter)
        return chr(int(octal, 8) if octal else int(byte or point, 16))

    return re.sub(_C_ESCAPE, decode, text)


class WordReader(ABC):
    """A position in a text, which only moves forward."""

    def __init__(self, text: str, progress: Progress, depth: int) -> None:
        progress.spend(len(text), depth)
        self.text = text
        self.position = 0
        self.progress = progress
        self.depth = depth

    @abstractmethod
    def subshell(self) -> None:
        """Read commands up to and including the closing parenthesis."""

    @abstractmethod
    def backticks(self, body: str) -> None:
        """Read the commands of a substitution that has been cut out of the text."""

    def peek(self) -> str:
        return self.text[self.position : self.position + 1]

    def accept(self, expected: str) -> bool:
        found = self.text.startswith(expected, self.position)
        if found:
            self.position += len(expected)
        return found

    def expect(self, expected: str) -> None:
        if not self.accept(expected):
            self.malformed()

    def take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.position)
        if not match:
            return ""
        self.position = match.end()
        return match[0]

    def malformed(self) -> None:
        self.progress.gaps.add(Gap.SYNTAX)

    def descend(self) -> None:
        self.depth += 1
        self.progress.spend(0, self.depth)

    def skip_blanks(self) -> None:
        """Pass spaces, continued lines and a comment, but not the end of the line."""
        self.take(_BLANKS)

    def word(self) -> str | None:
        """The next word, or None at an operator or the end."""
        self.skip_blanks()
        if plain := self.take(_PLAIN_WORD):
            return plain
        start = self.position
        parts = []
        while True:
            bare = self.take(_BARE)
            parts.append(bare)
            char, mark = self.peek(), self.position
            if char and char in "'\"\\$`":
                parts.append(self._quoted_or_expanded(char))
                continue
            if char in ("<", ">") and self.accept(char + "("):
                self.subshell()
            elif char == "(" and bare.endswith(("?", "*", "+", "@", "!")):
                self._brackets("(", ")")
            elif char == "(" and mark - start == len(bare) and ASSIGNMENT.fullmatch(bare):
                self._array()
            else:
                return "".join(parts) if mark > start else None
            parts.append(self.text[mark : self.position])

    def expanding_text(self, *, in_quotes: bool) -> str:
        """The inside of double quotes, or the whole body of a heredoc whose delimiter is unquoted."""
        parts = []
        while True:
            parts.append(self.take(_IN_QUOTES))
            char = self.peek()
            if not char or (in_quotes and char == '"'):
                return "".join(parts)
            if char in "$`":
                parts.append(self._expansion())
                continue
            self.position += 1
            escaped = self.peek()
            if char == "\\" and (escaped in ("$", "`", "\\", "\n") or (in_quotes and escaped == '"')):
                self.position += 1
                char = escaped.strip("\n")
            parts.append(char)

    def arithmetic(self) -> bool:
        """Pass `((...))`, unless it turns out to be two subshells."""
        if not self.text.startswith("((", self.position):
            return False
        level, end = 0, len(self.text)
        for match in _PARENTHESIS.finditer(self.text, self.position + 1):
            level += 1 if match[0] == "(" else -1
            if not level:
                end = match.end()
                break
        self.progress.spend(end - self.position)
        if not self.text.startswith(")", end):
            return False
        self._brackets("(", ")")
        return True

    def _quoted_or_expanded(self, char: str) -> str:
        if self.accept("'"):
            end = self.text.find("'", self.position)
            value = self.text[self.position : end if end >= 0 else None]
            self.position += len(value)
            self.expect("'")
        elif self.accept('"') or self.accept('$"'):
            value = self.expanding_text(in_quotes=True)
            self.expect('"')
        elif self.accept("$'"):
            value = unescape(self.take(_ESCAPED_UNTIL["'"]))
            self.expect("'")
        elif self.accept("\\"):
            value = self.peek()
            self.position += len(value)
            value = value.strip("\n") if value else char
        else:
            value = self._expansion()
        return value

    def _expansion(self) -> str:
        """Pass what starts at `$` or a backtick, and return it as written."""
        start = self.position
        if self.accept("`"):
            body = self.take(_ESCAPED_UNTIL["`"])
            self.expect("`")
            self.backticks(re.sub(_BACKTICK_ESCAPE, r"\1", body))
        elif not self.accept("$$"):
            self.position += 1
            if self.peek() == "{":
                self._brackets("{", "}")
            elif not self.arithmetic() and self.accept("("):
                self.subshell()
        return self.text[start : self.position]

    def _brackets(self, opener: str, closer: str) -> None:
        """Pass a bracketed span that holds no commands, except in substitutions."""
        self.descend()
        level = 0
        while char := self.peek():
            if char in "(){}":
                self.position += 1
                level += (char == opener) - (char == closer)
                if not level:
                    break
            else:
                self._quoted_or_expanded(char)
            self.take(_IN_BRACKETS)
        else:
            self.malformed()
        self.depth -= 1

    def _array(self) -> None:
        self.descend()
        self.expect("(")
        while self.word() is not None or self.accept("\n"):
            pass
        self.expect(")")
        self.depth -= 1
