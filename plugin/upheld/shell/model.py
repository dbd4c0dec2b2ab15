"""What a scan returns, and its limits."""

from enum import StrEnum
from typing import Literal, NamedTuple

MAX_LENGTH = 256_000
"""Characters read. The rest is dropped, and the script has `Gap.SIZE`."""

MAX_DEPTH = 24
"""Levels of subshells, substitutions and wrappers. Reading stops at a deeper one, with `Gap.NESTING`."""

MAX_PATH = 4096
"""A folder or an expanded word longer than this names nothing real, and counts as unknown."""


class Gap(StrEnum):
    """Why a script may do more than its commands show."""

    SYNTAX = "it is not valid shell"
    SIZE = "it is too long"
    NESTING = "it is nested too deeply"
    COMPUTED = "part of what it runs is only known when it runs"


class Redirect(NamedTuple):
    """A file opened for a command. Copies of descriptors (`2>&1`) and heredocs are not listed."""

    operator: str
    """Without the descriptor: `<`, `>`, `>>`, `>|`, `<>`, `&>`, `&>>` or `>&`."""
    target: str


class Command(NamedTuple):
    """One program being started.

    A wrapper keeps only its own arguments, and what it starts follows as another command:
    `sudo -u me rm x` is `sudo -u me`, then `rm x`.
    """

    program: str
    """As written. Empty for bare assignments, a `for` list, and redirects after a group or loop."""
    args: tuple[str, ...] = ()
    assignments: tuple[tuple[str, str], ...] = ()
    """Variables set by a prefix, by `env`, by `export` and its kin, or by `for` (one pair per item)."""
    unsets: tuple[str, ...] = ()
    """Variables taken out of the environment by `unset`, `env -u` or `export -n`."""
    empty_environment: bool = False
    """Whether it runs under `env -i`."""
    redirects: tuple[Redirect, ...] = ()
    folder: str | None = "."
    """Where it runs, relative to where the script started, if every `cd` succeeds. None when unknown."""
    stdin: str | None = None
    """Text from a heredoc or here-string, or piped in from `echo`, `printf` or `cat`.

    For `find ... | xargs`, it is globs that cover what is found.
    """
    started_by: tuple[str, ...] = ()
    """The names of the wrappers around it, outermost first."""
    fed_by: tuple[str, ...] = ()
    """The names of the nearest programs before it in its pipeline, at most eight."""
    then: str = ""
    """What joins it to the next command: `&&`, `||`, `|`, `&` or `;` (also for a line break).

    Empty for the last command of a script or of a substitution. The last one in a group has the group's.
    """

    @property
    def name(self) -> str:
        """The program without its folder or `.exe`."""
        return self.program.rpartition("/")[2].rpartition("\\")[2].removesuffix(".exe")


class Script(NamedTuple):
    """Everything a command line starts."""

    commands: tuple[Command, ...]
    """In reading order, except that a substitution comes before the command that uses its output."""
    gaps: frozenset[Gap]
    """Empty when the text was fully read. Otherwise `commands` holds what could be read."""


class Change(NamedTuple):
    """A path that a command alters."""

    path: str
    """Relative to the command's folder. What `find` selects appears as `ROOT/**/NAME`."""
    kind: Literal["write", "move", "remove"]
    """`move` is the source of a move. Its destination, and a change of mode or owner, is a `write`."""
    recursive: bool = False
    """Whether everything below the path is affected too."""
