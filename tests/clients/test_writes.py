"""Updates and new records: revisions, history, and staying inside the library."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from upheld.clients import history, library
from upheld.clients.create import Draft, create
from upheld.clients.errors import NotebookError
from upheld.storage import lock


def refusal(action, *args, **more):
    with pytest.raises(NotebookError) as refused:
        action(*args, **more)
    return refused.value


def make(notebook, name, kind="client", allow_similar=False, **fields):
    draft = Draft.check({"kind": kind, "name": name, **fields})
    return create(notebook.library, draft, notebook.author, allow_similar=allow_similar).record.entry


def seen(notebook):
    history.snapshot(notebook.library, record := notebook.read())
    return record.rev


def test_an_update_changes_its_line_the_date_and_the_log_and_keeps_the_old_version(notebook):
    notebook.larkspur.chmod(0o664)
    before = notebook.larkspur.read_text()
    notebook.update({"op": "replace_line", "section": "contacts", "match": "Bram", "text": "- Bo"})
    assert notebook.larkspur.read_text() == (
        before.replace("- Bram Tell | workshop lead | bram@larkspur.example", "- Bo").replace(
            "updated: 2026-03-02", "updated: 2026-05-04"
        )
        + "- 2026-05-04 ana: replace a line in contacts (source: a call)\n"
    )
    assert [path.read_text() for path in notebook.root.glob(".engagements/history/*/*")] == [before]
    assert stat.S_IMODE(notebook.larkspur.stat().st_mode) == 0o664


def test_a_new_section_goes_before_the_change_log(notebook):
    titles = [each.title for each in notebook.append("x", "Billing").record.outline.sections]
    assert titles[-2:] == ["Billing", "Change log"]


def test_one_bad_operation_stops_them_all(notebook):
    before = notebook.larkspur.read_bytes()
    good = {"op": "set_property", "key": "status", "value": "paused"}
    error = refusal(notebook.update, good, {"op": "remove_line", "section": "Contacts", "match": "nobody"})
    assert error.details["op_index"] == 1 and notebook.larkspur.read_bytes() == before


def test_a_hand_edit_elsewhere_is_rebased_over(notebook):
    rev = seen(notebook)
    notebook.edit("Mondays", "Sundays")
    done = notebook.update({"op": "replace_section", "section": "Summary", "body": "New."}, rev=rev)
    assert done.rebased and "Sundays" in done.record.text and "New." in done.record.text


@pytest.mark.parametrize(
    ("old", "new", "op"),
    [
        ("Bram", "Bo", {"op": "replace_section", "section": "Contacts", "body": "x"}),
        ("Bram", "Bo", {"op": "append_to_section", "section": "Contacts", "text": "x"}),
        ("status: active", "status: former", {"op": "set_property", "key": "status", "value": "paused"}),
    ],
)
def test_a_conflict_writes_nothing_and_shows_both_versions(notebook, old, new, op):
    rev = seen(notebook)
    notebook.edit(old, new)
    current = notebook.read().rev
    details = refusal(notebook.update, op, rev=rev).details
    [footprint] = details["footprints"]
    assert old in footprint["base_text"] and new in footprint["current_text"]
    assert (details["reason"], details["current_rev"], notebook.read().rev) == (
        "footprint_changed",
        current,
        current,
    )


@pytest.mark.parametrize("rev", ["0" * 16, "../../Cafe Marchand/Client"])
def test_an_unknown_revision_is_a_conflict(notebook, rev):
    assert refusal(notebook.append, "x", rev=rev).details["reason"] == "base_unavailable"


@pytest.mark.parametrize("section", ["Contacts", "History", "Brand new"])
def test_appends_from_many_agents_on_one_revision_all_land(notebook, section):
    rev = notebook.read().rev
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: notebook.append(f"- agent {number}", section, rev=rev), range(4)))
    record = notebook.read()
    [found] = record.titled(section)
    assert sorted(record.body(found).split("\n")[-4:]) == [f"- agent {number}" for number in range(4)]


def test_an_editors_save_during_the_write_survives(notebook, monkeypatch):
    stage = library.replace_file
    monkeypatch.setattr(library, "replace_file", lambda *args: (stage(*args), notebook.edit("Bram", "Bo")))
    assert refusal(notebook.append, "- late").details["reason"] == "changed_during_write"
    assert "- Bo Tell" in notebook.read().text and "late" not in notebook.read().text
    assert not [*notebook.root.rglob("*.staged"), *notebook.root.glob(".engagements/history/*/*")]


def test_mixed_line_endings_and_a_held_lock_refuse_the_write(notebook, monkeypatch):
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0)
    with notebook.library.lock("larkspur-cycles"):
        assert refusal(notebook.append, "x").code == "lock_timeout"
    notebook.larkspur.write_bytes(notebook.larkspur.read_bytes().replace(b"active\n", b"active\r\n"))
    assert "Client.md:6: line endings are mixed" in str(refusal(notebook.append, "x"))


def test_history_and_snapshots_are_pruned(notebook, monkeypatch):
    monkeypatch.setattr(history, "HISTORY_FILES", 2)
    old = notebook.root / f".engagements/snapshots/{seen(notebook)}.md"
    os.utime(old, (0, 0))
    revs = []
    for minute in range(4):
        revs.append(notebook.read().rev)
        notebook.append(
            "x", author=notebook.author._replace(now=notebook.author.now + timedelta(minutes=minute))
        )
    assert [path.stem[-16:] for path in sorted(notebook.root.glob(".engagements/history/*/*"))] == revs[2:]
    assert not old.exists()


def test_a_secret_reaches_no_file(notebook):
    secret = "password: tr0ub4dor&3"
    before = notebook.files()
    for error in (
        refusal(notebook.append, secret),
        refusal(notebook.append, "x", section=secret),
        refusal(notebook.append, "x", author=notebook.author._replace(source=secret)),
        refusal(make, notebook, "Newco", sections={"Summary": secret}),
        refusal(make, notebook, "Site", "project", client="CM", locations=["https://a:tr0ub4dor@h.example"]),
    ):
        assert error.details["reason"] == "likely_secret" and "tr0ub" not in str(error)
    assert notebook.files() == before


def test_a_secret_typed_by_hand_can_be_removed_and_leaves_no_copy(notebook):
    notebook.edit("- Bram", "- Wifi password: tr0ub4dor&3\n- Bram")
    notebook.update({"op": "remove_line", "section": "Contacts", "match": "Wifi"}, rev=seen(notebook))
    assert not any(b"tr0ub" in data for data in notebook.files().values())


@pytest.mark.parametrize(
    "name", ["../../out", "/etc/x", "..", ".hidden", "a\\..\\b", "CON", "山" * 200, "12", "no"]
)
def test_any_name_makes_a_record_that_is_found_inside_the_library(notebook, name):
    client = make(notebook, name)
    project = make(notebook, name, "project", client=client.id)
    assert notebook.read(client.id).entry.name == notebook.read(project.id).entry.name == name
    assert all(path.is_relative_to(notebook.root) for path in notebook.files())


@pytest.mark.parametrize(
    "link", ["Newco", ".engagements/locks", ".engagements/history", "Cafe Marchand/Projects"]
)
def test_nothing_is_written_through_a_link(notebook, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    if (notebook.root / link).exists():
        (notebook.root / link).rename(notebook.root / "moved")
    (notebook.root / link).symlink_to(outside)
    with pytest.raises(NotebookError) as refused:
        make(notebook, "Newco")
        make(notebook, "Site", "project", client="CM")
        notebook.append("x")
    assert refused.value.code == "outside_root" and not list(outside.iterdir())


@pytest.mark.parametrize("name", ["larkspur cycles", "Larkspur Cycles Ltd", "Larkspar Cycles", "Marchand"])
def test_a_look_alike_needs_an_override_and_never_overwrites(notebook, name):
    before = notebook.larkspur.read_bytes()
    assert refusal(make, notebook, name).code == "similar_exists"
    assert notebook.read(make(notebook, name, allow_similar=True).id).entry.name == name
    assert notebook.larkspur.read_bytes() == before


def test_what_is_not_a_look_alike(notebook):
    assert make(notebook, "Foxglove Cycles").path == "Foxglove Cycles/Client.md"
    assert make(notebook, "Catalogue 2026", "project", client="larkhill-press").id == "catalogue-2026"
    first, second = (make(notebook, "Website", "project", client=client) for client in ("CM", "Larkspur"))
    assert (first.id, second.id) == ("website", "larkspur-cycles-website")
    assert refusal(make, notebook, "Other", id="website", allow_similar=True).details["reason"] == "id_taken"


def test_two_agents_cannot_both_create_one_client(notebook):
    with ThreadPoolExecutor(3) as pool:
        attempts = [pool.submit(make, notebook, "Newco") for _ in range(3)]
    assert sum(attempt.exception() is None for attempt in attempts) == 1
