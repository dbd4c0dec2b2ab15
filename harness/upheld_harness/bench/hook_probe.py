"""Runs inside a throwaway home: loads the plugin with Hermes's own loader, and times it. Prints JSON.

A script and not a module of the harness, so that it starts with nothing loaded but Hermes.
"""

import json
import statistics
import sys
import time
from importlib import import_module
from itertools import cycle, islice
from typing import Any

_LISTING = json.dumps({"output": "src/orders.py:12: total = sum(lines)\n" * 20, "exit_code": 0})
_TESTS = json.dumps({"output": "." * 60 + "\n60 passed in 1.20s", "exit_code": 0})
# No command comes twice, so that no cache of scanned commands flatters the figure.
_CALLS = (
    ("terminal", {"command": "git diff --stat HEAD~{n} -- src"}, _LISTING),
    ("read_file", {"path": "src/module_{n}.py"}, json.dumps({"content": "x = 1\n" * 200})),
    ("terminal", {"command": "grep -rn 'total_{n}' src | head -20"}, _LISTING),
    ("write_file", {"path": "src/module_{n}.py", "content": "x = {n}\n" * 50}, '{"bytes_written": 300}'),
    ("terminal", {"command": "cd app && pytest -q tests/test_{n}.py"}, _TESTS),
)


def load() -> tuple[Any, dict[str, float]]:
    started = time.perf_counter()
    plugins = import_module("hermes_cli.plugins")
    for module in ("hermes_cli.main", "hermes_cli.commands"):  # Every chat and worker has loaded these.
        import_module(module)
    import_module("hermes_cli.config").load_config_readonly()
    load_plugin, ours = plugins.PluginManager._load_plugin, []

    def timed(manager: Any, manifest: Any) -> None:
        before = time.perf_counter()
        load_plugin(manager, manifest)
        if manifest.name == "upheld":
            ours.append(time.perf_counter() - before)

    plugins.PluginManager._load_plugin = timed
    plugins.discover_plugins()
    return plugins, {"register": ours[0], "host": time.perf_counter() - started - ours[0]}


def call(plugins: Any, number: int, tool: str, args: dict[str, str], result: str) -> float:
    ids = {"tool_name": tool, "args": args, "session_id": "bench", "tool_call_id": f"call{number}"}
    started = time.perf_counter()
    plugins.invoke_middleware("tool_request", **ids)
    plugins.invoke_hook("pre_tool_call", **ids)
    plugins.invoke_hook("post_tool_call", result=result, status="ok", **ids)
    plugins.invoke_hook("transform_tool_result", result=result, status="ok", **ids)
    return time.perf_counter() - started


def ordinary(plugins: Any) -> float:
    plugins.invoke_hook("pre_llm_call", session_id="bench", user_message="Tidy the orders.", platform="cli")
    return statistics.median(
        call(plugins, n, tool, {name: text.format(n=n) for name, text in args.items()}, result)
        for n, (tool, args, result) in enumerate(islice(cycle(_CALLS), 1500))
    )


def observed(plugins: Any) -> float:
    """A round of the calls that leave an observation: a question, a caught command and a false claim."""
    rounds = (
        call(plugins, n, "kanban_block", {"reason": f"Who owns supplier {n}?"}, '{"ok": true}')
        + call(plugins, n, "terminal", {"command": f"git push --force origin topic-{n}"}, "{}")
        + call(plugins, n, "kanban_complete", {"summary": f"I deployed release {n}."}, '{"ok": true}')
        for n in range(150)
    )
    return statistics.median(rounds)


def main(*steps: str) -> None:
    plugins, found = load()
    for step in steps:
        if step.startswith("/"):
            name, _, text = step[1:].partition(" ")
            plugins.get_plugin_command_handler(name)(text)
        else:
            found[step] = {"ordinary": ordinary, "observed": observed}[step](plugins)
    print(json.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
