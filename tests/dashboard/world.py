"""What the pages show, written by Hermes's own code and the jobs' own."""

import json
import os
import sys
import threading
from pathlib import Path

import yaml

from upheld.claims.claim import Claim, Flag
from upheld.claims.log import FlagLog, Origin
from upheld.clients.sessions import Sessions
from upheld.corrections.approvals import Approvals, held_call
from upheld.corrections.learning import from_sentence
from upheld.corrections.messages import APPROVAL_PREFIX
from upheld.corrections.store import Store
from upheld.corrections.tasks import Task
from upheld.rulings import Author, Block, Board
from upheld.rulings.endings import record_completed
from upheld.rulings.review import review_block
from upheld_harness.suites.scenario.format import Move
from upheld_harness.suites.scenario.home import Home
from upheld_harness.suites.scenario.processes import Processes
from upheld_harness.suites.scenario.provider import Provider
from upheld_harness.suites.scenario.script import ScriptedWorker

PLUGIN = Path(__file__).parents[2] / "plugin"
HERMES = Path(sys.executable).with_name("hermes")

QUESTION = "Should the export be CSV or Parquet?"
MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script> **bold** [a](javascript:ran=1)'


class World:
    def __init__(self, folder, monkeypatch):
        self.home = Home(folder / "home")
        self.home.create(
            url="http://127.0.0.1/v1", key="x", model="unused", version="0.19.0", profiles=["ops"]
        )
        self.root, self.store = self.home.root, self.home.root / "plugin-data" / "upheld"
        self.env = self.home.environment(HERMES)
        for name in [name for name in os.environ if name.startswith("HERMES_")]:
            monkeypatch.delenv(name)
        for name in ("HOME", "HERMES_HOME"):
            monkeypatch.setenv(name, self.env[name])
        for profile in ("default", "ops"):
            self.configure(profile)

    def configure(self, profile="default", enabled=("upheld",), **settings):
        path = (self.root if profile == "default" else self.root / "profiles" / profile) / "config.yaml"
        config = yaml.safe_load(path.read_text())
        config["plugins"] = {"enabled": list(enabled), "entries": {"upheld": {"settings": settings}}}
        path.write_text(yaml.safe_dump(config))

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.home.folder.rglob("*")}

    def kanban(self, function, *args, board="default", **kwargs):
        from hermes_cli import kanban_db

        if not kanban_db.board_exists(board):
            kanban_db.create_board(board)
        with kanban_db.connect_closing(board=board) as connection:
            return getattr(kanban_db, function)(connection, *args, **kwargs)

    def asking(self, reason, title="A card", board="default", **card):
        id = self.kanban("create_task", title=title, assignee="default", board=board, **card)
        assert self.kanban("block_task", id, reason=reason, kind="needs_input", board=board)
        return id

    def card(self, id, board="default"):
        comments = self.kanban("list_comments", id, board=board)
        return self.kanban("get_task", id, board=board).status, [comment.body for comment in comments]

    def board(self, name="default", profile=None):
        return Board(self.store, name, profile)

    def rule(self, question, ruling, board="default", profile=None, **more):
        return self.board(board, profile).log.add(question, ruling, Author("ana", "cli"), **more)

    def active(self, board="default"):
        return [(ruling.id, ruling.ruling) for ruling in self.board(board).log.read().active]

    def veto(self, task_id, question, board="default"):
        assert review_block(self.board(board), task_id, Block(question), advisory=False, judge=None).veto

    def is_stopped(self, task_id, question, board="default"):
        review = review_block(self.board(board), task_id, Block(question), advisory=False, judge=None)
        return bool(review.refusal)

    def tries(self, task_id, command, board="default"):
        """A worker's call meets a review rule. Returns the call's state, which is `used` if it may run."""
        call = held_call("terminal", {"command": command}, "/srv/shop", {"r9": "ask before shipping"}, "1")
        return Approvals(self.corrections().folder, board, task_id).attempt(call).state

    def held(self, command, board="default"):
        """A card whose worker has met a review rule, and blocked."""
        id = self.kanban("create_task", title="Ship it", assignee="default", board=board)
        self.tries(id, command, board)
        self.kanban(
            "block_task", id, reason=f"{APPROVAL_PREFIX} May I ship?", kind="needs_input", board=board
        )
        return id

    def work(self, id, board, *calls):
        """A real worker takes the board's only ready card, and its scripted model makes these calls."""
        processes = Processes(self.home.folder, self.env, 180, threading.Event())
        with Provider() as provider:
            provider.serve(ScriptedWorker([Move(call=tool, args=args) for tool, args in calls], {}))
            config = yaml.safe_load((self.root / "config.yaml").read_text())
            config["model"] |= {"base_url": provider.url, "api_key": provider.key}
            (self.root / "config.yaml").write_text(yaml.safe_dump(config))
            processes.run(HERMES, ["kanban", "--board", board, "dispatch"])
            events = self.kanban("list_events", id, board=board)
            worker = processes.adopt([each for each in events if each.kind == "spawned"][-1].payload["pid"])
            try:
                processes.wait(worker, "the worker")
            except BaseException:
                worker.kill()
                raise

    def rely(self, task_id, id, board="default"):
        record_completed(self.board(board), task_id, f"Done per precedent {id}.")

    def corrections(self, profile="default"):
        return Store(self.store, profile)

    def teach(self, *sentences, profile="default"):
        self.corrections(profile).learn(rule for text in sentences for rule in from_sentence(text)[0])

    def catch(self, rule_id, command, **origin):
        self.corrections().ledger.record("block", rule=rule_id, tool="terminal", evidence=command, **origin)

    def verify(self, name, verifier, exit_code, output=""):
        tasks = self.corrections().tasks
        tasks.finish(tasks.begin(tasks.create(Task("", name, verifier))), exit_code, output)

    def flag(self, kind, label, **origin):
        FlagLog(self.store).add([Flag(Claim(kind, "It works."), label)], "reply", Origin(**origin))

    def record(self, file, body="", **properties):
        path = self.store / "clients" / "library" / file
        path.parent.mkdir(parents=True, exist_ok=True)
        front = "".join(f"{key}: {json.dumps(value)}\n" for key, value in properties.items())
        path.write_text(f"---\n{front}---\n{body}", encoding="utf-8")

    def notebook(self):
        """Two clients, a project with one folder of its two, and a file that cannot be listed."""
        folder = self.home.folder / "menus"
        folder.mkdir(exist_ok=True)
        summary = f"## Summary\nSourdough in Leith. {MARKUP}\n"
        client = {"engagements": "client"}
        self.record("hb.md", summary, **client, id="harbour", name="Harbour Bakery", aliases=["The Ovens"])
        self.record("of.md", **client, id="orkney", name="Orkney Ferries", status="paused")
        where = [str(folder), str(folder / "gone")]
        self.record(
            "p.md", engagements="project", id="menus", name="Menu Site", client="harbour", locations=where
        )
        self.record("broken.md", **client, id="nameless")

    def bind(self, session_id, client, project=""):
        with Sessions(self.store, "default").edit(session_id) as session:
            session.mode, session.state, session.client, session.project = (
                "explicit",
                "bound",
                client,
                project,
            )
