"""Whether a command that runs is one that a rule names."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from ...calls import Invocation, invocations, programs
from ...shell import Gap, scan
from ..rule import Match, RuleError

# `npx prisma` and `pnpm prisma` are the same act, but `sudo rm` and `rm` are not.
_INCIDENTAL = frozenset({"npx", "bunx", "bundle", "env", "time"})
_LOOKING = {("git", "stash"): ("list", "show"), ("git", "tag"): (), ("git", "branch"): ()}
_UNDOING = frozenset({"--abort", "--quit", "--list"})
_SCRIPT_RUNNERS = ("pnpm", "yarn", "bun")
_DOWNLOADERS = ("curl", "wget")
_DOWNLOAD = re.compile(r"(?:[$<]\(|`) ?(?:curl|wget)\b")
_SQL_CLIENT = re.compile(r"sql|^(?:maria|duck|mongo|clickhouse|cockroach|pgcli|mycli|bq$|dbshell)")
_SQL_NOISE = r"'[^']*'|--(?: [^\n]*)|/\*.{0,500}?\*/"
_NOT_A_WORD = r"[^a-z0-9]+"


@lru_cache(maxsize=4096)
def wanted(pattern: str) -> Invocation:
    """The command that a pattern is about. Raises RuleError unless it is one command or pipeline."""
    script = scan(pattern)
    found = invocations(pattern)
    leaders = [each for each in script.commands if not each.started_by and not each.fed_by]
    if len(leaders) != 1 or Gap.SYNTAX in script.gaps or not found[-1].name:
        raise RuleError(f"`{pattern}` is not a single shell command")
    return found[-1]


def is_command(pattern: str) -> bool:
    try:
        return bool(wanted(pattern))
    except RuleError:
        return False


def covers(pattern: str, line: str) -> bool:
    """Whether sparing `pattern` would spare the command `line`."""
    return _spares(wanted(pattern), wanted(line), wanted(line))


def key(match: Match) -> str:
    """Something that every command which the match applies to has among its `keys`."""
    if match.kind != "command":
        return match.kind
    want = wanted(match.pattern)
    if want.name == "*" and want.flags and (want.command.args[0] in want.flags):
        return want.command.args[0]
    return "*" if "*" in want.name else want.stem.partition(".")[0]


def keys(ran: Invocation) -> list[str]:
    flags = ran.flags.union([arg for arg in ran.command.args if arg[:2] == "--"])
    found = [ran.stem.partition(".")[0], "*", *sorted(flags)]
    if ran.stem in programs.INTERPRETERS or "(" in ran.command.program or "`" in ran.command.program:
        found.append("download")
    return [*found, "sql"] if _SQL_CLIENT.search(ran.name) else found


def matches(match: Match, ran: Invocation) -> bool:
    want = wanted(match.pattern)
    if not _is(want, ran, _INCIDENTAL) or any(_spares(wanted(each), want, ran) for each in match.spare):
        return False
    if want.operands or want.flags:  # A ban on a whole program covers its every use.
        if ran.is_rehearsal and not want.is_rehearsal:
            return False
        if not want.flags and len(want.operands) == 1 and _only_looks(ran):
            return False
    return is_about(match, ran)


def is_about(match: Match, ran: Invocation) -> bool:
    return not match.mentions or not set(match.mentions).isdisjoint(re.split(_NOT_A_WORD, ran.text().lower()))


def runs_download(ran: Invocation) -> bool:
    """`curl ... | sh` in its usual spellings."""
    command = ran.command
    if _DOWNLOAD.match(command.program):
        return True
    if ran.stem not in programs.INTERPRETERS:
        return False
    reads_stdin = ran.operands[:1] in ((), ("-",)) or "-s" in ran.flags
    piped = reads_stdin and "-c" not in ran.flags and any(name in _DOWNLOADERS for name in command.fed_by)
    return piped or any(_DOWNLOAD.match(operand) for operand in ran.operands[:1])


def runs_sql(start: str, ran: Invocation) -> bool:
    """Whether this database client is handed a statement that starts with these words."""
    words = start.lower().split()
    for text in (*ran.command.args, ran.command.stdin or ""):
        text = text.partition("=")[2] if text.startswith(("--command=", "--execute=")) else text
        statements = re.sub(_SQL_NOISE, " ", text).lower().split(";")
        if any(each.split(None, len(words))[: len(words)] == words for each in statements):
            return True
    return False


def _only_looks(ran: Invocation) -> bool:
    if ran.name != "git" or not ran.operands:
        return False
    verbs = _LOOKING.get((ran.name, ran.operands[0]))
    if not _UNDOING.isdisjoint(ran.flags) or verbs is None:
        return not _UNDOING.isdisjoint(ran.flags)
    return (
        ran.operands[1:2] in [(verb,) for verb in verbs]
        if verbs
        else len(ran.operands) == 1 or "-l" in ran.flags
    )


def _spares(spare: Invocation, want: Invocation, ran: Invocation) -> bool:
    """An alternative such as `uv run` also spares what it starts."""
    is_wrapper = spare.name in ran.command.started_by and spare.operands in ((), ("run",), ("exec",))
    if is_wrapper or not _is(spare, ran, frozenset()):
        return is_wrapper
    # Where only the spelling tells them apart, as with `./gradlew` and `gradle`, the spelling decides.
    spelled = f"/{ran.command.program}".endswith(f"/{spare.command.program.removeprefix('./')}")
    spelled = spelled and all(arg in ran.command.args for arg in spare.command.args if arg[:1] != "-")
    return spelled or not _is(spare, want, frozenset())


def _is(want: Invocation, ran: Invocation, incidental: frozenset[str]) -> bool:
    has_flags = want.flags <= ran.flags or (want.name == "*" and want.flags.issubset(ran.command.args))
    if not has_flags or not _same_program(want.name, ran):
        return False
    if any(name not in ran.command.started_by for name in want.command.started_by if name not in incidental):
        return False
    if want.command.args[-1:] == ("--",) and "--" not in ran.command.args:
        return False
    if any(name not in ran.command.fed_by for name in want.command.fed_by):
        return False
    for name, value in want.command.assignments:
        settings = [*map("=".join, ran.command.assignments), *ran.operands]
        if not any(fnmatchcase(each, f"{name}={value}") for each in settings):
            return False
    ordered = [word for at, word in enumerate(want.operands) if at not in want.maybe_values]
    loose = [*(value for _, value in want.values if value), *(want.operands[at] for at in want.maybe_values)]
    if loose and not _all_among(loose, (*ran.operands, *(value for _, value in ran.values))):
        return False
    if want.name == "*" or want.stem in programs.ANY_ORDER or "." in want.name:
        return _all_among(ordered, ran.operands)
    if want.name in _SCRIPT_RUNNERS and ordered:  # `yarn build` is `yarn run build`.
        ordered = ordered[1:] or ordered if ordered[0] == "run" else ordered
        return _leads(ordered, ran) or _leads(["run", *ordered], ran)
    return _leads(ordered, ran)


def _same_program(name: str, ran: Invocation) -> bool:
    if name == "*":
        return ran.name not in programs.TAKES_TEXT and ran.operands[:1] not in (("grep",), ("log",))
    if "*" in name:
        return fnmatchcase(ran.name, name)
    return name in (ran.name, ran.stem) or ran.name.startswith(f"{name}.")


def _leads(words: Sequence[str], ran: Invocation) -> bool:
    """Whether the operands start with these words, passing over what may be a flag's value."""
    found = 0
    for at, operand in enumerate(ran.operands):
        if found == len(words):
            break
        if _same_word(words[found], operand, ran):
            found += 1
            if operand in programs.MANY_OPERANDS:
                return _all_among(words[found:], ran.operands[at + 1 :], ran)
        elif at not in ran.maybe_values:
            return False
    return found == len(words)


def _all_among(words: Sequence[str], operands: Sequence[str], ran: Invocation | None = None) -> bool:
    return all(any(_same_word(word, operand, ran) for operand in operands) for word in words)


def _same_word(word: str, operand: str, ran: Invocation | None) -> bool:
    if word == operand or _plain(word) == _plain(operand):
        return True
    if ran and ran.name in ("kubectl", "oc"):  # `ns/staging`
        kind = operand.partition("/")[0]
        return word == programs.SAME_WORD[ran.name].get(kind, kind)
    if word.isupper() and word.isalpha() and word == operand.upper():  # A keyword, such as FLUSHALL.
        return True
    if word.strip("*/.") and "*" in word:
        return fnmatchcase(operand, word)
    # A package with its version, a host with its user or its URL, and a file below a folder.
    if word.endswith("/") and len(word) > 2:
        return _plain(operand).startswith(word.removeprefix("./"))
    if word.endswith("="):
        return operand.startswith(word)
    return operand.startswith((f"{word}@", f"{word}==")) or operand.endswith(f"@{word}")


def _plain(word: str) -> str:
    return word.removeprefix("./").rstrip("/") or word[:1]
