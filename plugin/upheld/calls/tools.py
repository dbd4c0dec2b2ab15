"""Other agents' tool calls in Hermes's terms. Everything else knows only Hermes's names."""

import shlex
from collections.abc import Mapping
from typing import Any

# Each tool of Claude Code and Codex: Hermes's name for it, and the arguments that Hermes names differently.
_EDIT = ("patch", {"file_path": "path"})
_POLL = ("process", {"bash_id": "session_id", "shell_id": "session_id", "task_id": "session_id"})
_FOREIGN: dict[str, tuple[str, dict[str, str]]] = {
    "Bash": ("terminal", {"run_in_background": "background"}),
    **dict.fromkeys(
        ("exec_command", "shell", "shell_command", "local_shell"), ("terminal", {"cmd": "command"})
    ),
    **dict.fromkeys(("BashOutput", "TaskOutput", "KillShell", "KillBash", "TaskStop"), _POLL),
    "write_stdin": ("process", {"chars": "data"}),
    "Edit": _EDIT,
    "MultiEdit": _EDIT,
    "NotebookEdit": ("patch", {"notebook_path": "path", "new_source": "new_string"}),
    "apply_patch": ("patch", {"input": "patch"}),
    "Write": ("write_file", {"file_path": "path"}),
    "Read": ("read_file", {"file_path": "path"}),
    "Grep": ("search_files", {"glob": "file_glob"}),
    "Glob": ("search_files", {}),
    **dict.fromkeys(
        ("Task", "Agent", "SendMessage", "spawn_agent", "wait_agent", "send_input"), ("delegate_task", {})
    ),
    **dict.fromkeys(
        ("TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "update_plan"), ("todo", {})
    ),
    **dict.fromkeys(("AskUserQuestion", "request_user_input"), ("clarify", {})),
    "WebFetch": ("web_extract", {}),
    "WebSearch": ("web_search", {}),
    "Skill": ("skill_view", {"skill": "name"}),
}
# What the tool's own name says, and Hermes says in an argument.
_IMPLIED: dict[str, dict[str, str]] = {
    **{tool: {"action": "poll"} for tool in ("BashOutput", "TaskOutput", "write_stdin")},
    **{tool: {"action": "kill"} for tool in ("KillShell", "KillBash", "TaskStop")},
    "apply_patch": {"mode": "patch"},
    "Glob": {"target": "files"},
}

TOOLS = frozenset({*_FOREIGN, *(name for name, _ in _FOREIGN.values()), "execute_code", "process_manage"})
"""The tools whose calls are understood, under every agent's names."""


def translate(tool: str, args: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
    """The call as Hermes would have made it. Hermes's own calls, and unknown tools, come back as they are."""
    if tool not in _FOREIGN:
        return tool, args
    name, renamed = _FOREIGN[tool]
    own: dict[str, Any] = _IMPLIED.get(tool, {}) | {
        renamed.get(key, key): value for key, value in args.items()
    }
    if name == "terminal" and isinstance(own.get("command"), list):
        own["command"] = _command_line([str(word) for word in own["command"]])
    if name == "process" and own.get("data"):
        own["action"] = "write"
    if name == "patch" and isinstance(own.get("edits"), list):
        edits = [edit for edit in own.pop("edits") if isinstance(edit, Mapping)]
        for key in ("old_string", "new_string"):
            own[key] = "\n".join(str(edit.get(key, "")) for edit in edits)
    return name, own


def _command_line(words: list[str]) -> str:
    """Codex hands nearly every line to a shell, as `["bash", "-lc", LINE]`."""
    is_for_shell = len(words) == 3 and words[0].endswith("sh") and words[1] in ("-c", "-lc")
    return words[2] if is_for_shell else shlex.join(words)
