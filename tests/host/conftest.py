"""A stand-in for Hermes that follows either host's rules. The scenarios run the real one."""

import argparse
import json
import os
import sys
from itertools import count
from types import SimpleNamespace

import pytest

from upheld.host import register
from upheld.host.commands import needs
from upheld.jobs import JOBS


class StandIn:
    def __init__(self, root, newer, capsys):
        self.root, self.newer, self.capsys = root, newer, capsys
        self.profile_name = "default"
        self.config = {job: {} for job in JOBS}
        self.enabled = ["upheld"]
        self.tools, self.skills, self.results = {}, {}, {}
        self.card = {"id": "t_1", "title": "Write the export", "body": "", "status": "running"}
        self.history, self.parents, self.blocks = "", {}, []
        self.comments = []
        self._ids = count()
        if newer:
            self.get_config = lambda key, default=None: self.config.get(key, default)

    @property
    def settings(self):
        return self.config["rulings"]

    @settings.setter
    def settings(self, values):
        self.config["rulings"] = values

    def start(self):
        """A new process: the plugin forgets whatever it has not stored."""
        self.callbacks, self.commands = {}, {}
        register(self)

    def register_hook(self, name, callback):
        self.callbacks[name] = callback

    register_middleware = register_hook

    def register_command(self, name, handler, description="", args_hint=""):
        self.commands[f"/{name}"] = handler

    def register_cli_command(self, name, help, setup, handler):
        self.commands[name] = setup, handler

    def register_tool(self, name, toolset, schema, handler, **_):
        self.tools[name] = handler

    def register_skill(self, name, path, description=""):
        self.skills[name] = path

    def dispatch_tool(self, name, args, session_id="s1", **_):
        if name in self.results:  # A test's own tool: a function from arguments to a result.
            return json.dumps(self.results[name](args))
        if name in self.tools:
            return self.tools[name](args, task_id=session_id, session_id=session_id)
        if name == "kanban_show" and args.get("task_id") in self.parents:
            return json.dumps({"task": {"status": self.parents[args["task_id"]]}})
        if name == "kanban_show":
            shown = {"task": self.card, "parents": list(self.parents), "worker_context": self.history}
            shown["comments"] = self.comments
            if self.newer:
                shown["unsatisfied_parents"] = [id for id, status in self.parents.items() if status != "done"]
            return json.dumps(shown)
        if name == "kanban_block":
            self.blocks.append(args)
        self.card["status"] = {"kanban_block": "blocked", "kanban_complete": "done"}.get(name, "running")
        return json.dumps({"ok": True})

    def fire(self, hook, **kwargs):
        return self.callbacks[hook](**{"session_id": "s1", "platform": "cli", "added_later": 1, **kwargs})

    def call(self, tool, call_id=None, **args):
        """A model's tool call, through the hooks in Hermes's order."""
        ids = {"tool_name": tool, "tool_call_id": call_id or f"call{next(self._ids)}"}
        args = (self.fire("tool_request", args=args, **ids) or {"args": args})["args"]
        refusal = self.fire("pre_tool_call", args=args, **ids)
        result = json.dumps({"error": refusal["message"]}) if refusal else self.dispatch_tool(tool, args)
        self.fire("post_tool_call", args=args, result=result, status="blocked" if refusal else "ok", **ids)
        return json.loads(
            (not refusal and self.fire("transform_tool_result", args=args, result=result, **ids)) or result
        )

    def cli(self, name, *argv):
        setup, handler = self.commands[name]
        parser = argparse.ArgumentParser()
        setup(parser)
        with pytest.raises(SystemExit) as stopped:
            handler(parser.parse_args(argv))
        out, err = self.capsys.readouterr()
        return SimpleNamespace(code=stopped.value.code, out=out, err=err, json=lambda: json.loads(out))

    def precedent(self, *argv):
        return self.cli("precedent", *argv)

    def slash(self, line):
        name, _, rest = line.partition(" ")
        return self.commands[name](rest)

    def rule(self, question, ruling, *more):
        """As the person, even while a test is playing the worker."""
        with pytest.MonkeyPatch.context() as patch:
            patch.delenv("HERMES_KANBAN_TASK", raising=False)
            return self.precedent("add", "--question", question, "--ruling", ruling, *more).out.strip()


@pytest.fixture
def root(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("HERMES_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("HERMES_HOME", str(tmp_path / "hermes"))
    (tmp_path / "hermes").mkdir()
    return tmp_path / "hermes"


def _stand_in(root, newer, monkeypatch, capsys):
    host = StandIn(root, newer, capsys)

    def config():
        return {"plugins": {"enabled": host.enabled, "entries": {"upheld": {"settings": host.config}}}}

    constants = SimpleNamespace(get_default_hermes_root=lambda: root, get_hermes_home=lambda: root)
    monkeypatch.setitem(sys.modules, "hermes_constants", constants)
    monkeypatch.setitem(sys.modules, "hermes_cli.config", SimpleNamespace(load_config_readonly=config))
    # Or `doctor` would import the real Hermes on top of these two.
    monkeypatch.setattr(needs, "IMPORTS", {})
    monkeypatch.setattr(needs, "_optional", lambda name: None)
    monkeypatch.delitem(
        sys.modules, "tools.terminal_tool", raising=False
    )  # An `operator` may have loaded it.
    host.start()
    return host


@pytest.fixture
def host(root, monkeypatch, capsys):
    return _stand_in(root, False, monkeypatch, capsys)


@pytest.fixture(params=["0.19", "newer"])
def chat(request, root, monkeypatch, capsys):
    """A person's session, under each host's rules."""
    return _stand_in(root, request.param == "newer", monkeypatch, capsys)


@pytest.fixture(params=["0.19", "newer"])
def worker(request, root, monkeypatch, capsys):
    """A worker on card t_1, whose board has the ruling P-1."""
    host = _stand_in(root, request.param == "newer", monkeypatch, capsys)
    host.rule("CSV or Parquet for the export?", "Parquet.")
    monkeypatch.setenv("HERMES_KANBAN_TASK", "t_1")
    return host


@pytest.fixture
def operator(root, capsys):
    """The commands over boards that Hermes's own code writes."""
    from hermes_cli import kanban_db

    host = StandIn(root, True, capsys)
    host.kanban = kanban_db
    host.start()
    return host
