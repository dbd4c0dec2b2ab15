"""Today's code opens what version 1 wrote. The samples are frozen: if a test here fails, mend the code."""

import json
import os
import shutil
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import pytest

from formats.kinds import SAMPLES
from upheld.claims.log import FlagLog
from upheld.claims.store import StoredRecord, first_refusal
from upheld.clients import history
from upheld.clients.doctor import examine
from upheld.clients.library import Library
from upheld.clients.sessions import Sessions
from upheld.corrections.approvals import Approvals
from upheld.corrections.rule import stored
from upheld.corrections.store import Store
from upheld.corrections.trust_ladder import import_profile
from upheld.host.corrections.health import last_checked
from upheld.host.profiles import last_run
from upheld.host.rulings.harvest import declined_ids
from upheld.rulings import Author, Board
from upheld.rulings.precedent_log import import_progress
from upheld_harness.asking.cache import cached_replies
from upheld_harness.asking.replies import read_replies
from upheld_harness.bench import Results
from upheld_harness.corpus import read_corpora
from upheld_harness.label import label_run
from upheld_harness.runs import read_run
from upheld_harness.suites.scenario.transcript import read_transcript

V1 = SAMPLES / "v1"


def raw(path):
    return json.loads(path.read_bytes())


def lines(folder):
    return [
        json.loads(line) for path in sorted(folder.glob("*.jsonl")) for line in path.read_bytes().splitlines()
    ]


def holds(now, then):
    """Whether every field that was stored is still there. Later versions may add others."""
    return all(now[name] == value for name, value in then.items() if name != "v")


def boards(store):
    board = Board(store, "default")
    rulings = board.log.read()
    assert [record["op"] for record in rulings.chain.records][-3:] == ["retire", "wording", "repair"]
    assert [(each.id, each.ruling, each.keys, each.also, each.client) for each in rulings.active] == [
        ("P-1", "Parquet.", (), ("What format is the export?",), None),
        ("P-2", "8443.", ("port", "staging"), ("Staging's port?",), None),
        ("P-3", "Garamond.", (), (), "acme"),
        ("P-5", "Spaces.", (), (), None),
    ]
    assert (rulings.retirements["P-4"]["replaced_by"], rulings.next_expiry[:4]) == ("P-5", "2999")
    assert board.log.add("Who owns the kiln?", "Bo.", Author("ana", "cli")) == "P-6"
    [veto] = board.vetoes.of("t_1")
    assert holds(asdict(veto), raw(board.folder / "cards/t_1.json")["vetoes"][0])
    stats = board.observations.stats()
    assert (stats["gated_vetoes"], stats["unmatched_passes"], stats["invalid_event_lines"]) == (1, 1, 0)
    assert (board.observations.relied_on("P-1"), declined_ids(board)) == (["t_1"], ["H-1"])
    old = Board(store, "old-0")
    assert [each.ruling for each in old.log.read().active] == ["Parquet."]
    assert old.observations.imported() == {"default:1", "default:2"}
    assert import_progress(old).read() == {"events of default": 2}


def profiles(store):
    at = last_run(SimpleNamespace(store=lambda: store), "default").read()["at"]
    assert at == raw(store / "profiles/default.json")["at"]


def corrections(store):
    calls = Approvals(store / "corrections/default", "default", "t_1").calls()
    assert [(each.text, each.state) for each in calls] == [
        ("make ship", "approved"),
        ("make wipe", "refused"),
    ]
    profile = Store(store, "default")
    book, entries = profile.rulebook.read(), raw(profile.folder / "rules.json")["rules"]
    assert [rule.rung for rule in book.rules] == ["guard", "check", "review", "reminder"]
    assert all(holds(stored(rule), entry) for rule, entry in zip(book.rules, entries, strict=True))
    assert (book.problems, book.mode("enforce")) == ([], "observe")
    [task] = profile.tasks.all()
    assert (task.status, holds(asdict(task), raw(profile.folder / "tasks.json")["tasks"][0])) == (
        "passed",
        True,
    )
    assert profile.ledger.latest(100) == lines(profile.folder / "ledger")
    assert profile.ledger.catches()["r1"] == 4
    assert last_checked(profile).endswith(" UTC")
    (store / "rules.json").write_text('{"rules": [{"id": "r4", "text": "Be brief", "rung": "rule"}]}')
    assert list(import_profile(profile, store, "default", dry_run=True)) == []  # It was carried before.
    (profile.folder / "rules.json").write_text("{")
    assert Store(store, "default").rulebook.read().rules == book.rules


def claims(store):
    record, untold = StoredRecord(store, "default/s1").load()
    [fields] = map(raw, store.glob("claims/sessions/*.json"))
    steps = zip(record.steps(), (step for turn in fields["turns"] for step in turn), strict=True)
    assert all(holds(step._asdict(), then) for step, then in steps)
    assert (record.steps()[-1].given, untold) == ("pytest", fields["untold"])
    assert not first_refusal(store, "default-t_1")
    logged = lines(store / "claims/log")
    entries = zip(reversed(FlagLog(store).latest(100)), logged, strict=True)
    assert all(then.items() <= {**entry._asdict(), "v": 1}.items() for entry, then in entries)
    assert FlagLog(store).totals() == {"high": len(logged)}


def clients(store):
    library = Library(store / "clients/library", store)
    assert (examine(library).records, examine(library).errors) == (2, 0)
    assert [each.id for each in library.catalog().projects("acme")] == ["catalogue"]
    record = library.read(library.catalog().by_id["acme"])
    assert record.body(record.titled("Summary")[0]) == "Makes anvils.\nPays late."
    for path in sorted(library.root.glob(".engagements/*/**/*.md"), reverse=True):
        rev = path.stem[-16:]
        kept = history.version(library, "acme", rev) or history.version(library, "catalogue", rev)
        assert kept.data == path.read_bytes()
        path.unlink()  # Snapshots first, since one would stand in for the same revision in the history.
    session = Sessions(store, "default").read("s1")
    assert (session.client, holds(asdict(session), raw(store / "clients/sessions/default/s1.json"))) == (
        "acme",
        True,
    )


OPENERS = {each.__name__: each for each in (boards, profiles, corrections, claims, clients)}
"""By the folder whose files each opens."""


@pytest.mark.parametrize("name", sorted(path.name for path in (V1 / "store").iterdir()))
def test_each_stored_file_opens_whole(name, tmp_path, monkeypatch):
    store = shutil.copytree(V1 / "store", tmp_path / "store")
    unopened, os_open = {path for path in (store / name).rglob("*") if path.is_file()}, os.open

    def noting(path, *args, **named):
        unopened.discard(Path(path))
        return os_open(path, *args, **named)

    monkeypatch.setattr(os, "open", noting)
    OPENERS[name](store)
    assert unopened == set()


@pytest.mark.parametrize("suite", sorted(path.name for path in (V1 / "runs").iterdir()))
def test_each_run_opens_whole_and_can_be_shown(suite, upheld, tmp_path):
    run = read_run(shutil.copytree(V1 / "runs" / suite, tmp_path / suite))
    assert (run.manifest.suite, run.damage()) == (suite, [])
    assert holds(run.manifest.model_dump(), raw(run.folder / "manifest.json"))
    assert "|" in upheld("show", suite).out
    assert json.loads(upheld("show", suite, "--json").out)
    assert run.rows[0]["case_id"] in upheld("show", suite, run.rows[0]["case_id"]).out


def test_the_harnesss_other_files_open_whole():
    [path] = V1.glob("runs/scenario/transcripts/*.json")
    assert [step.name for step in read_transcript(path).steps] == [
        each.get("name") for each in raw(path)["steps"]
    ]
    [reply] = read_replies(V1 / "runs/match/replies.jsonl").values()
    assert cached_replies(V1 / "judge-cache.jsonl", raw(V1 / "judge-cache.jsonl")["source"]) == {
        reply.id: reply
    }
    speed = Results.model_validate_json((V1 / "speed.json").read_bytes())
    assert speed.model_dump(exclude_unset=True) == raw(V1 / "speed.json")
    [labels] = read_corpora([V1 / "labels.jsonl"])
    assert len(labels.queries) == 2


def test_a_frozen_backtest_can_still_be_labelled(tmp_path):
    done = label_run(read_run(V1 / "runs/backtest"), tmp_path / "labels.jsonl", lambda prompt: "right")
    assert done.added > 1
