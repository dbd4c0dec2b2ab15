"""Switching over from the four plugins. Their files are written here from their published formats."""

import hashlib
import json
import sys

import pytest
import yaml

from upheld.corrections.store import Store
from upheld.corrections.tasks import Task

FORMAT = "CSV or Parquet for the export?"


def canonical(record):
    return json.dumps(record, sort_keys=True, separators=(",", ":")).encode()


def write_log(home, *records, board="default"):
    path = home / "precedent-log" / f"{board}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    lines, previous = [], "0" * 64
    for fields in records:
        stamp = {"author": "ana", "surface": "cli", "created_at": "2026-01-01T00:00:00.000000Z"}
        record = {"v": 1, "board": board, "prev": previous, **stamp, **fields}
        lines.append(canonical(record | {"h": hashlib.sha256(canonical(record)).hexdigest()}) + b"\n")
        previous = hashlib.sha256(lines[-1]).hexdigest()
    path.write_bytes(b"".join(lines))
    return path


def add(number, question, ruling):
    return {
        "op": "add",
        "id": f"P-{number}",
        "question": question,
        "ruling": ruling,
        "keys": [],
        "source_task": None,
    }


def write_events(log, *events):
    stamp = {"v": 1, "board": "default", "created_at": "2026-01-02T00:00:00.000000Z"}
    lines = [canonical(stamp | {"event": name, "task_id": task, "ids": ids}) for name, task, ids in events]
    log.with_suffix(".events.jsonl").write_bytes(b"\n".join([*lines, b"{torn"]))


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def messages(ran, status):
    return "\n".join(each["message"] for each in ran.json()["outcomes"] if each["status"] == status)


def test_rulings_keep_their_ids_retirements_and_citations(host, root):
    retire = {"op": "retire", "id": "P-1", "reason": "too slow", "replaced_by": "P-4"}
    log = write_log(root, add(1, FORMAT, "CSV."), add(4, FORMAT, "Parquet."), retire)
    write_events(log, ("relied", "t_9", ["P-1"]), ("veto", "t_8", ["P-4"]))
    originals = files(root)

    assert "2 rulings and 1 retirement" in host.cli("upheld", "import", "--dry-run").out
    assert files(root) == originals
    first = host.cli("upheld", "import", "--json")
    assert (first.code, "1 unreadable line: 3" in messages(first, "left")) == (0, True)
    imported = files(root)
    assert "Nothing new to carry." in host.slash("/upheld import")
    assert files(root) == imported
    assert originals.items() <= imported.items()

    old = host.precedent("show", "P-1").json()
    assert (old["author"], old["retirement"]["replaced_by"]) == ("ana", "P-4")
    assert [each["task_id"] for each in host.precedent("cited-by", "P-1", "--json").json()] == ["t_9"]
    assert host.precedent("test", FORMAT).out.startswith("veto P-4")
    assert host.precedent("verify").code == 0
    assert host.rule("Tabs or spaces?", "Spaces.") == "P-5"


def test_clashes_between_profiles_are_carried_and_reported(host, root):
    write_log(root, add(1, FORMAT, "CSV."), add(2, "Tabs or spaces?", "Spaces."))
    log = write_log(
        root / "profiles" / "night", add(1, FORMAT, "Parquet."), add(2, "Tabs or spaces?", "Spaces.")
    )
    write_events(log, ("relied", "t_9", ["P-1"]))
    clashes = messages(host.cli("upheld", "import", "--json"), "clash")
    assert "profile night: the id P-1 is taken, so it is P-3" in clashes
    assert "answer one question differently" in clashes
    host.cli("upheld", "import")
    assert [each["id"] for each in host.precedent("list", "--json").json()] == ["P-3", "P-2", "P-1"]
    assert len(host.precedent("cited-by", "P-3", "--json").json()) == 1
    assert host.precedent("test", FORMAT).out.startswith("suggest")


def test_a_later_import_brings_only_what_is_new(host, root):
    write_log(root, add(1, FORMAT, "CSV."))
    host.cli("upheld", "import")
    host.rule("Which port?", "8080.")
    write_log(
        root, add(1, FORMAT, "CSV."), add(2, "Tabs?", "No."), {"op": "retire", "id": "P-1", "reason": "old"}
    )
    host.cli("upheld", "import")
    active = [(each["id"], each["ruling"]) for each in host.precedent("list", "--json").json()]
    assert active == [("P-3", "No."), ("P-2", "8080.")]


def test_a_broken_chain_is_named_and_other_boards_are_carried(host, root):
    log = write_log(root, add(1, FORMAT, "CSV."), add(2, "Tabs?", "No."))
    log.write_bytes(log.read_bytes().replace(b"No.", b"Yes."))
    write_log(root, add(1, FORMAT, "CSV."), board="shop")
    ran = host.cli("upheld", "import", "--json")
    assert (ran.code, f"{log}:2: the line was changed" in messages(ran, "damaged")) == (1, True)
    assert host.precedent("list", "--json").json() == []
    assert len(host.precedent("list", "--json", "--board", "shop").json()) == 1


@pytest.mark.hermes  # For its config writer.
def test_settings_are_carried_beside_the_originals(host, root):
    (root / "config.yaml").write_text("""\
# Mine.
plugins:
  enabled: [precedent-log]
  entries:
    precedent-log: {settings: {precedent_log: {veto: advisory, guard: loose}}}
    trust-ladder: {settings: {mode: observe, max_injected_rules: 5, colour: red}}
    say-do-gate: {settings: {mode: annotate}}
    engagements: {settings: {labels: {client: Patient}, banner: false}}
    upheld: {settings: {claims: {mode: gate}}}
""")
    ran = host.cli("upheld", "import", "--json")
    text = (root / "config.yaml").read_text()
    entries = yaml.safe_load(text)["plugins"]["entries"]
    assert entries["upheld"]["settings"] == {
        "rulings": {"veto": "advisory"},
        "corrections": {"mode": "observe", "max_injected_rules": 5},
        "claims": {"mode": "gate"},
        "clients": {"labels": {"client": "Patient"}, "banner": False},
    }
    assert (text[:7], entries["say-do-gate"]["settings"]) == ("# Mine.", {"mode": "annotate"})
    assert all(word in messages(ran, "left") for word in ("'loose'", "colour", "'gate'", "bindings"))
    assert ran.json()["next"] == [
        'hermes -p default plugins install "<repository>#plugin" --enable',
        "hermes -p default plugins disable precedent-log",
    ]
    assert messages(host.cli("upheld", "import", "--json"), "carried") == ""


def write_ladder(root, name, *entries):
    path = root / "plugin-data" / "trust-ladder" / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"version": 1, "next_id": 9, name: entries}))
    return path


def test_rules_and_tasks_are_carried_once_and_hold(chat, root):
    def guard(id, text, pattern, **more):
        match = {"tools": ["terminal"], "field": "command", "pattern": pattern, "window": 512}
        return {"id": id, "text": text, "rung": "guard", "match": match, "created": 1767225600.5, **more}

    env = {
        "tools": ["write_file", "patch", "terminal"],
        "kind": "path_glob",
        "field": "path",
        "pattern": ".env",
    }
    write_ladder(
        root,
        "rules",
        guard("r7", "no yarn", r"\byarn\b", enabled=False),
        guard("r2", "no pruning", r"docker\s+system\s+prune", catches=12),
        guard("r3", "broken", "("),
        {"id": "r4", "text": "leave .env alone", "rung": "guard", "match": env},
        {"id": "r5", "text": "Write in British English", "rung": "rule"},
        {
            "id": "r6",
            "text": "no tabs",
            "rung": "check",
            "check": {"path_glob": "*.py", "must_not_match": "\t"},
        },
    )
    write_ladder(root, "tasks", {"id": "t3", "name": "ship", "verifier": "make check", "status": "failed"})
    originals = files(root)
    assert "5 rules" in chat.cli("upheld", "import", "--dry-run").out
    assert files(root) == originals
    assert "the rule r3" in messages(chat.cli("upheld", "import", "--json"), "left")

    assert "r2" in chat.call("terminal", command="docker system prune -f")["error"]
    assert "r4" in chat.call("write_file", path="app/.env", content="A=1")["error"]
    assert "error" not in chat.call("terminal", command="yarn add left-pad")
    assert "r6" in str(chat.call("write_file", path="a.py", content="\tx"))
    told = chat.fire("pre_llm_call", user_message="Hello")["context"]
    assert ("British English" in told, "t3" in told) == (True, True)

    chat.slash("/trust remove r2")
    assert "Nothing new to carry." in chat.cli("upheld", "import").out
    assert "error" not in chat.call("terminal", command="docker system prune -f")


def test_only_the_same_review_rule_inherits_an_always(chat, root):
    match = {"tools": ["terminal"], "field": "command", "pattern": "helm upgrade"}
    write_ladder(root, "rules", {"id": "r1", "text": "ask first", "rung": "review", "match": match})
    chat.cli("upheld", "import")
    chat.slash("/teach ask before terraform apply")
    asked = [
        chat.fire("pre_tool_call", tool_name="terminal", args={"command": command})["rule_key"]
        for command in ("helm upgrade shop", "terraform apply")
    ]
    assert asked == ["trust-ladder:r1", "upheld:r2"]


def test_a_garbled_rules_file_is_named_and_the_tasks_are_carried(host, root):
    (path := write_ladder(root, "rules")).write_text("{")
    write_ladder(root, "tasks", {"id": "t1", "name": "ship", "verifier": "make check"})
    ran = host.cli("upheld", "import", "--json")
    assert (ran.code, str(path) in messages(ran, "damaged"), "1 task" in messages(ran, "carried")) == (
        1,
        True,
        True,
    )


def test_one_taken_id_does_not_shift_the_other_rules(host, root):
    host.slash("/teach never run yarn")
    write_ladder(root, "rules", *({"id": f"r{n}", "text": f"Note {n}", "rung": "rule"} for n in (1, 2, 3)))
    assert "the id r1 is taken" in messages(host.cli("upheld", "import", "--dry-run", "--json"), "clash")
    assert messages(host.cli("upheld", "import", "--json"), "clash").endswith(
        "default: the rule r1 is r4 here"
    )
    rules = Store(root / "plugin-data/upheld", "default").rulebook.read().rules
    assert [(rule.id, rule.text) for rule in rules[1:3]] == [("r2", "Note 2"), ("r3", "Note 3")]


def test_tasks_with_one_name_each_keep_their_verifier(host, root):
    tasks = Store(root / "plugin-data/upheld", "default").tasks
    tasks.create(Task("", "ship", "make mine"))
    write_ladder(
        root,
        "tasks",
        {"id": "t2", "name": "ship", "verifier": "make check", "status": "passed"},
        {"id": "t3", "name": "ship", "verifier": "make check"},
    )
    host.cli("upheld", "import")
    kept = [(task.verifier, task.status) for task in tasks.all()]
    assert kept == [("make mine", "open"), ("make check", "passed"), ("make check", "open")]


def write_config(root, **entries):
    settings = {name.replace("_", "-"): {"settings": values} for name, values in entries.items()}
    (root / "config.yaml").write_text(yaml.safe_dump({"plugins": {"entries": settings}}))


def test_a_job_that_is_switched_off_stays_off(host, root):
    write_config(root, say_do_gate={"mode": "annotate"}, upheld={"claims": False})
    before = files(root)
    assert "you have set claims to False" in messages(host.cli("upheld", "import", "--json"), "left")
    assert files(root) == before


def test_rulings_are_carried_though_a_setting_cannot_be_written(host, root, monkeypatch):
    monkeypatch.setitem(sys.modules, "utils", None)
    write_config(root, say_do_gate={"mode": "annotate"})
    write_log(root, add(1, FORMAT, "CSV."))
    ran = host.cli("upheld", "import", "--json")
    assert (ran.code, "1 ruling" in messages(ran, "carried")) == (1, True)
    assert "claims.mode could not be set" in messages(ran, "damaged")


def test_a_misspelt_scope_merges_nothing_and_leftovers_are_named(host, root):
    write_config(root, upheld={"rulings": {"scope": "profiles"}})
    log = write_log(root, add(1, FORMAT, "CSV."))
    for name in ("default.events.torn", "bare.events.jsonl", "default.backup-1.jsonl", "default.lock"):
        log.with_name(name).touch()
    ran = host.cli("upheld", "import", "--json")
    assert (messages(ran, "carried"), "rulings.scope" in messages(ran, "damaged")) == ("", True)
    assert len(messages(ran, "left").splitlines()) == 3


def test_a_worker_cannot_import(worker, root):
    write_log(root, add(7, "Tabs?", "No."))
    assert worker.cli("upheld", "import").code == 2
    assert "cannot import" in worker.slash("/upheld import")
    assert "Tabs" not in worker.precedent("list").out


@pytest.mark.parametrize("installed", [False, True])
def test_a_job_stands_down_while_the_plugin_that_it_replaces_is_enabled(worker, root, installed):
    worker.enabled.append("precedent-log")
    if installed:
        (root / "plugins" / "precedent-log").mkdir(parents=True)
    worker.start()
    assert worker.call("kanban_block", reason=FORMAT)["ok"]
    assert worker.blocks == [{"reason": FORMAT}]
    assert "/teach" in worker.commands
    if installed:
        assert not {"precedent", "/rulings"} & worker.commands.keys()
    else:
        assert "standing down" in worker.precedent("list").err
        assert "standing down" in worker.slash("/rulings")
