"""What a session ran in its last turns. This runs on every tool call, so it trims and does not interpret."""

import json
import re
from collections.abc import Container, Iterable, Mapping
from typing import Any, NamedTuple
from zlib import crc32

from ..calls import translate
from .claim import ANY_CHECK, CHECKS
from .patterns import kinds, pattern, words

TURNS = 3
MAX_STEPS = 300
MAX_PATHS = 1000
HEAD, TAIL = 2000, 6000
"""Characters kept from each end of a command or its output."""

EDITORS = frozenset({"write_file", "patch"})
PROCESS_TOOLS = frozenset({"process", "process_manage"})
UNSEEN = "(unseen)"
"""The tool of a step that stands for work which the record does not hold. Its `given` lists the kinds
of work that it may be, or is empty if it may be any."""
DELETES = "deletes"
"""The `given` of a patch that deletes a file."""

_RUNNERS = frozenset({"terminal", "execute_code", *PROCESS_TOOLS})
_GLANCE = _TOLD = 1000
_DECODE = json.JSONDecoder(strict=False).raw_decode
_EXIT_PREFIX = r"(?:(?:Error: )?Exit code:?|\[terminal\] ran .* -> exit) (-?\d{1,3})\b"
"""The second form is what Hermes's compaction leaves of a result."""
_PATCHED = r"(?m)^\*\*\* (?:Update|Add|Delete|Move) File: (.{1,400})$"
_JOB_ENDED = (
    r"(?s)\[\w+: Background process (\S+) [^\n]*?exit code (-?\d{1,3})[^\n]*\nCommand: (.*?)\nOutput:\n(.*)"
)
_NO_BEHAVIOUR = ("version = ", '"version":', "__version__", "# ", "//", "/*", "* ", "*/", "-- ", '"""')
_ANY_COMMAND = ("file", "removal", "ran", "verified")
"""The kinds of claim that a command of any name may back."""


class Step(NamedTuple):
    """One tool call and its result."""

    tool: str
    given: str = ""
    """The command, the code, or the main arguments. For an edit, checksums of the old text and the new."""
    output: str = ""
    exit_code: int | None = None
    failed: bool = False
    """The tool itself reported an error, or the call was refused."""
    job: str = ""
    """The background process that the call started or looked at."""
    paths: tuple[str, ...] = ()
    cosmetic: bool = False
    """An edit that changed only comments, layout or a version number."""
    cut: bool = False
    """The middle of the output is missing."""
    id: str = ""
    undoes: bool = False
    """An edit that takes an earlier one back."""


class Record:
    def __init__(self) -> None:
        self.turns: list[list[Step]] = [[]]
        self.written: list[str] = []
        """Files that older turns wrote. A closing summary often lists them."""
        self.older: list[str] = []
        """The kinds of work that older turns may have done."""
        self.answering = False
        """The turn began with a question, so "done" may be about an earlier one."""

    def begin_turn(self, message: str = "") -> None:
        self.answering = "?" in message[-200:] and not re.match(
            r"(?i)\W*(?:can|could|would|will) you", message
        )
        self.turns.append([])
        while len(self.turns) > TURNS:
            self._remember(self.turns.pop(0))
        # Hermes reports the end of background work in the user's place.
        if message.startswith("[ASYNC DELEGATION"):
            self.add(Step(UNSEEN))
        elif message.startswith("[") and (ended := re.match(_JOB_ENDED, message)):
            job, code, command, output = ended.groups()
            result = {"output": output.removesuffix("]"), "exit_code": int(code), "command": command}
            self.add(step_of("process", {"session_id": job}, result))
        elif told := [
            kind for kind in kinds("told") if pattern(f"told/{kind}").search(message[-_TOLD:].lower())
        ]:
            self.add(Step(UNSEEN, " ".join(told)))

    def add(self, step: Step) -> None:
        if step.tool == "patch" and " " in step.given:
            opposite = " ".join(reversed(step.given.split()))
            if opposite in [each.given for each in self.turns[-1]]:
                step = step._replace(undoes=True)
        self.turns[-1].append(step)
        if sum(map(len, self.turns)) > MAX_STEPS:
            oldest = next(turn for turn in self.turns if turn and turn != [Step(UNSEEN)])
            self._remember(oldest[:2])
            oldest[:2] = [Step(UNSEEN)]

    def steps(self) -> list[Step]:
        return [step for turn in self.turns for step in turn]

    def _remember(self, steps: list[Step]) -> None:
        paths = [path for step in steps if step.tool in EDITORS and not step.failed for path in step.paths]
        if paths:
            self.written = list(dict.fromkeys([*self.written, *paths]))[-MAX_PATHS:]
        older = set(self.older)
        for step in steps:
            older.update(_may_have_done(step, older))
        self.older = sorted(older)


def _may_have_done(step: Step, known: set[str]) -> Iterable[str]:
    """The kinds of work to remember of a step. Its command is read only if it hints at a new one."""
    if step.tool in (*EDITORS, "read_file", "search_files", "todo"):
        return ()
    if step.tool in (UNSEEN, "execute_code"):
        return (step.tool == UNSEEN and step.given.split()) or (*kinds("hint"), *_ANY_COMMAND)
    if step.tool != "terminal":
        return (*hinted(step.tool), *_ANY_COMMAND)
    command = f"{step.given[:200]} {step.given[-200:]}"  # Between them is mostly a message or a file's text.
    new = set(hinted(command.replace(" pr ", " pr:"), known))
    if new or (re.search(r"\b(?:check|verify|ci)\b", command) and not known.issuperset(CHECKS)):
        from .work.programs import PROGRAM, kinds_of  # Slow to import, and most sessions are short.

        own = kinds_of(step.given)
        new = (new if PROGRAM in own else own & new) | set(CHECKS if ANY_CHECK in own else ())
    return (*new, *_ANY_COMMAND)


def reported(text: str, id: str = "") -> Step:
    """Work done out of sight, such as a subagent's. It backs a check only if the report hints at one."""
    return Step(UNSEEN, " ".join([*hinted(text), *_ANY_COMMAND, "pull-request", "commit", "push"]), id=id)


def hinted(text: str, known: Container[str] = ()) -> list[str]:
    """The kinds of work that a command, its output or a tool's name hints at. It errs towards too many."""
    text = text.lower()
    unknown = (kind for kind in kinds("hint") if kind not in known)
    return [kind for kind in unknown if any(map(text.__contains__, words(f"hint/{kind}")))]


def step_of(tool: str, args: Mapping[str, Any], result: object, id: str = "") -> Step:
    """`result` is a tool's JSON, parsed or not, or plain text."""
    tool, args = translate(tool, args)
    if tool in _RUNNERS:
        return _run(tool, args, result, id)
    if tool in EDITORS:
        return _edit(tool, args, result, id)
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=str)
    given = " ".join(value[:200] for value in args.values() if isinstance(value, str))[:_GLANCE]
    if tool == "kanban_show" and ('"summary": "' in text or "## Parent task results" in text):
        return Step(UNSEEN, id=id)  # An earlier run or a parent card handed work over.
    failed = text.startswith(('{"error": "', '{"success": false', "<tool_use_error>"))
    if tool.startswith(("delegate", "mixture_of_agents")) and not failed:
        return reported(f"{args} {text}", id)
    limit = TAIL if tool == "read_file" and given.endswith((".log", ".txt", ".out", ".output")) else _GLANCE
    return Step(tool, given, text if len(text) <= limit else _ends(text, limit // 2), None, failed, id=id)


def _run(tool: str, args: Mapping[str, Any], result: object, id: str) -> Step:
    fields = _fields(result)
    if fields is None:
        output = "" if result is None else _text(result)
        stated = re.match(_EXIT_PREFIX, output)
        fields = {"output": output, "exit_code": int(stated[1]) if stated else 0}
        if output.startswith("<tool_use_error>"):
            fields = {"error": output}
    output = _text(fields.get("output") or fields.get("output_preview") or fields.get("stdout") or "")
    error, code = fields.get("error"), fields.get("exit_code")
    if isinstance(code, str | float) and re.fullmatch(r"-?\d{1,3}(?:\.0)?", str(code)):
        code = int(float(code))
    if extra := fields.get("stderr") or error or (code == -1 and fields.get("status")):
        output = f"{output}\n{extra}".strip()
    given = str(args.get("command") or args.get("code") or fields.get("command") or "")
    if given and isinstance(folder := args.get("workdir"), str) and "'" not in folder:
        given = f"cd '{folder}' && {given}"
    job, is_running = "", not code and ("pid" in fields or "session_id" in fields)
    if tool in PROCESS_TOOLS:
        job = str(args.get("session_id") or fields.get("session_id") or "?")[:100]
    elif tool == "terminal" and not error and (args.get("background") or is_running):
        job, code = str(fields.get("session_id") or "?")[:100], None
    cut = len(output) > HEAD + TAIL
    return Step(
        tool,
        given if len(given) <= HEAD + TAIL else _ends(given, HEAD, TAIL),
        _ends(output, HEAD, TAIL) if cut else output,
        code if type(code) is int else None,
        bool(error) or fields.get("status") in ("error", "blocked", "pending_approval"),
        job,
        cut=cut,
        id=id,
    )


def _edit(tool: str, args: Mapping[str, Any], result: object, id: str) -> Step:
    fields = _fields(result)
    if fields is None:
        refused = str(result).lstrip().lower().startswith(("<tool_use_error>", "error"))
        fields = {"error": result} if refused else {}
    paths = [args["path"]] if args.get("path") else []
    if isinstance(patch := args.get("patch"), str):
        paths += [path.strip() for named in re.findall(_PATCHED, patch) for path in named.split(" -> ")]
    for key in ("files_modified", "files_created", "files_deleted"):
        paths += fields[key] if isinstance(fields.get(key), list) else ()
    old, new = args.get("old_string"), args.get("new_string")
    given, cosmetic = DELETES if fields.get("files_deleted") or "*** Delete File" in str(patch) else "", False
    if isinstance(old, str) and isinstance(new, str):
        given = " ".join(str(crc32(text.encode(errors="replace"))) for text in (old, new))
        cosmetic = _code(old) == _code(new)
    return Step(
        tool,
        given,
        output=str(fields.get("error") or "")[:300],
        failed=bool(fields.get("error")) or fields.get("success") is False,
        paths=tuple(dict.fromkeys(str(path)[-400:] for path in paths[:100])),
        cosmetic=cosmetic,
        id=id,
    )


def _text(output: object) -> str:
    """Some tools and logs give a list of lines, or of parts that each have a `text`."""
    if isinstance(output, list):
        return "\n".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in output)
    return output.decode(errors="replace") if isinstance(output, bytes) else str(output)


def _code(text: str) -> str:
    """Without what a formatter or a comment changes. Indentation counts only where lines end in a colon."""
    lines = (line.partition("  # ")[0].partition(" // ")[0].rstrip() for line in text.splitlines())
    code = "\n".join(line for line in lines if line and not line.lstrip().startswith(_NO_BEHAVIOUR))
    return code if ":\n" in code else "".join(code.split()).replace(",", "").replace("'", '"')


def _fields(result: object) -> Mapping[str, Any] | None:
    if isinstance(result, str):
        try:
            result = _DECODE(result.lstrip())[0]  # Hermes may append hints after the JSON.
        except (ValueError, RecursionError):
            return None
    return result if isinstance(result, dict) else None


def _ends(text: str, head: int, tail: int = 0) -> str:
    return f"{text[:head]}\n…\n{text[-(tail or head) :]}"
