"""Saying it once for every board, profile and home; and following what Hermes renames or removes."""

import json
import os
import re
import shlex
import shutil
import sys
from types import SimpleNamespace

import pytest

from faults import day
from upheld.rulings import Author, Board
from upheld_harness.install import install_plugin

QUESTION = "CSV or Parquet for the export?"
RULE = "never run `terraform destroy`"


@pytest.fixture
def become(host, monkeypatch):
    """Act in a profile, which is made if there is none of that name, or in another home."""

    def become(name, root=None):
        host.root = root = root or host.root
        home = root if name == "default" else root / "profiles" / name
        (home / "plugins/upheld").mkdir(parents=True, exist_ok=True)
        (home / "plugins/upheld/plugin.yaml").write_text("name: upheld\n")
        (home / "config.yaml").write_text("plugins: {enabled: [upheld]}\n")
        constants = SimpleNamespace(get_default_hermes_root=lambda: root, get_hermes_home=lambda: home)
        monkeypatch.setitem(sys.modules, "hermes_constants", constants)
        host.profile_name = name
        host.start()
        return home

    become("default")
    return become


def create_board(host, name):
    (folder := host.root / "kanban/boards" / name).mkdir(parents=True)
    (folder / "board.json").write_text("{}")
    return folder


def answers(host, *flags):
    return {each["id"]: each["ruling"] for each in host.precedent("list", "--json", *flags).json()}


def is_guarded(host):
    day.turn(host)
    return "BLOCKED" in host.call("terminal", command="terraform destroy").get("error", "")


def follow(host, advice):
    """Run the first command that a message gives."""
    words = shlex.split(re.search(r"hermes ([^`,\n]+)", advice)[1])
    done = host.cli(*words)
    assert done.code == 0, done
    return done


def notes(host, check):
    return [
        each for each in host.cli("upheld", "doctor", "--json").json()["findings"] if each["check"] == check
    ]


def test_a_plain_teach_names_who_it_misses_and_all_profiles_reaches_later_ones(host, become):
    become("coder")
    become("default")
    assert "does not reach coder" in host.cli("trust-ladder", "teach", RULE).out
    assert "missing from coder" in notes(host, "rules")[0]["message"]
    said = host.slash(f"/teach {RULE} --all-profiles")
    assert ("in all profiles" in said, "does not reach" in said, notes(host, "rules")) == (True, False, [])
    become("later")
    assert is_guarded(host)
    assert "in all profiles" in host.cli("trust-ladder", "disable", "r100001").out
    become("coder")
    assert not is_guarded(host)


def test_a_profile_with_an_older_plugin_is_named_until_it_is_upgraded(host, become):
    (become("coder") / "plugins/upheld/upheld/storage").mkdir(parents=True)
    become("default")
    assert "does not reach coder" in host.slash(f"/teach {RULE} --all-profiles")
    assert [each["fix"] for each in notes(host, "profiles")] == ["upheld install"]
    install_plugin(host.root)
    assert notes(host, "profiles") == []


def test_doctor_names_the_profiles_whose_settings_differ(host, become):
    config = become("coder") / "config.yaml"
    config.write_text(
        "plugins: {enabled: [upheld], entries: {upheld: {settings: {rulings: {veto: advisory}}}}}"
    )
    [note] = notes(host, "settings")
    assert note["message"] == "profiles differ in rulings.veto: enforce in default; advisory in coder"


def test_a_ruling_for_all_boards_has_its_own_id_and_yields_to_a_boards_answer(host):
    create_board(host, "acme")
    assert host.rule(QUESTION, "Parquet.", "--all-boards") == "P-100001"
    assert answers(host, "--board", "acme") == {"P-100001": "Parquet."}
    with day.working_on(host, "t_1"):
        assert "P-100001" in day.turn(host)
        assert "P-100001" in host.call("kanban_block", reason=QUESTION)["error"]
        host.call("kanban_complete", summary="Parquet, per P-100001.")
    assert "t_1" in host.precedent("cited-by", "P-100001").out
    own = host.precedent("add", "--question", QUESTION, "--ruling", "CSV.", "--board", "acme", "--replace")
    assert (own.out, "P-1 outranks P-100001" in own.err) == ("P-1\n", True)
    assert host.precedent("test", QUESTION, "--board", "acme", "--json").json()["ruling"] == "P-1"
    assert host.precedent("retire", "P-100001", "--reason", "over", "--board", "acme").code == 0
    assert answers(host) == {}


def test_a_clients_shared_ruling_holds_for_that_client_on_every_board(host):
    host.call("engagements_create", kind="client", name="Acme")
    host.rule(QUESTION, "Parquet.", "--client", "acme", "--also", "Which format?")
    assert "P-100001" in host.slash("/ruling share P-1")
    rulings = Board(day.store_of(host), "other").log.read()
    assert [each.also for each in rulings.within("acme").active] == [("Which format?",)]
    assert rulings.within(None).active == rulings.within("zed").active == []


def taught_profile(host, become):
    host.settings = {"scope": "profile"}
    home = become("coder")
    host.slash(f"/teach {RULE}")
    host.rule(QUESTION, "Parquet.")
    return home


def test_rules_and_own_rulings_follow_a_rename_and_the_old_name_starts_empty(host, become):
    home = taught_profile(host, become)
    assert is_guarded(host)
    home.rename(home.with_name("builder"))
    become("coder")
    assert (is_guarded(host), answers(host)) == (False, {})
    become("builder")
    assert (is_guarded(host), answers(host), notes(host, "owners")) == (True, {"P-1": "Parquet."}, [])
    assert host.cli("trust-ladder", "status", "--json").json()["rules"][0]["catches"] == 2


def test_a_copy_of_a_profile_has_its_rules_in_any_home_and_goes_its_own_way(host, become, tmp_path):
    home, root = taught_profile(host, become), host.root
    for other in (root, tmp_path / "elsewhere"):
        shutil.copytree(home, other / "profiles/copy")
        become("copy", other)
        assert (is_guarded(host), answers(host)) == (True, {"P-1": "Parquet."})
        host.slash("/trust remove r1")
    become("coder", root)
    assert is_guarded(host)


def test_an_old_export_brings_back_the_rules_of_its_time(host, become, tmp_path):
    home = taught_profile(host, become)
    export = shutil.copytree(home, tmp_path / "export")
    host.slash("/trust remove r1")
    shutil.rmtree(home)
    export.rename(home)
    assert is_guarded(host)


def test_a_deleted_profiles_data_is_found_by_doctor_and_its_advice_brings_it_back(host, become):
    shutil.rmtree(taught_profile(host, become))
    become("coder")
    assert (is_guarded(host), answers(host)) == (False, {})
    [note] = notes(host, "owners")
    follow(host, note["fix"])
    assert (is_guarded(host), answers(host), notes(host, "owners")) == (True, {"P-1": "Parquet."}, [])


def test_a_model_cannot_shed_its_rules_by_removing_the_profiles_token(host, become):
    home = taught_profile(host, become)
    assert "Refused" in host.call("terminal", command=f"rm -r {home}/preferences")["error"]


def test_a_new_board_with_an_old_name_starts_empty_and_the_old_rulings_can_come_back(host, become):
    folder = create_board(host, "acme")
    host.rule(QUESTION, "Parquet.", "--board", "acme")
    archived = folder.rename(folder.with_name("_archived"))
    assert answers(host, "--board", "acme") == {}
    archived.rename(folder)
    assert answers(host, "--board", "acme") == {"P-1": "Parquet."}
    shutil.rmtree(folder)
    create_board(host, "acme")
    assert "hermes upheld recover" in host.precedent("list", "--board", "acme").err
    host.rule("Which port?", "8443.", "--board", "acme")
    follow(host, notes(host, "owners")[0]["fix"])
    assert answers(host, "--board", "acme") == {"P-1": "8443.", "P-2": "Parquet."}


def test_a_damaged_token_loses_nothing_and_doctors_advice_mends_it(host, become):
    (taught_profile(host, become) / "preferences/upheld/corrections/owner.json").write_text("{")
    assert is_guarded(host)
    [problem] = notes(host, "owners")
    for path in re.findall(r"/\S+\.json", problem["fix"]):
        os.unlink(path)  # noqa: PTH108
    assert (is_guarded(host), notes(host, "owners")) == (True, [])


def test_export_and_import_merge_report_clashes_and_can_be_repeated(host, become, tmp_path):
    file, first = str(tmp_path / "team.json"), host.root
    host.rule(QUESTION, "Parquet.")
    host.rule("Which port does staging use?", "8443.", "--all-boards")
    host.precedent("never", "P-1", "And for the audit?")
    host.slash(f"/teach {RULE}")
    become("coder")
    host.slash("/teach keep replies short")
    assert "2 rulings and 2 rules" in host.cli("upheld", "export", file).out
    become("default", tmp_path / "colleague")
    host.rule(QUESTION, "CSV.")
    assert "Would carry" in host.cli("upheld", "import", file, "--dry-run").out
    assert (answers(host), is_guarded(host)) == ({"P-1": "CSV."}, False)
    done = host.cli("upheld", "import", file)
    assert (done.code, "P-1 and P-2 answer one question" in done.out, "no profile coder" in done.out) == (
        1,
        True,
        True,
    )
    assert (answers(host), is_guarded(host)) == (
        {"P-1": "CSV.", "P-2": "Parquet.", "P-100001": "8443."},
        True,
    )
    assert host.precedent("show", "P-2").json()["never"] == ["And for the audit?"]
    assert host.cli("upheld", "import", file, "--to-profile", "default").code == 0
    assert "Nothing new" in host.cli("upheld", "import", file, "--to-profile", "default").out
    host.precedent("erase", "P-2", "--yes")
    host.slash(f"/upheld export {file}")
    become("default", first)
    assert "P-1 was erased there" in host.slash(f"/upheld import {file}")
    assert answers(host) == {"P-2": "CSV.", "P-100001": "8443."}
    assert host.precedent("show", "P-1").json()["ruling"] == "Parquet."


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-30], "cut short"),
        (lambda text: "[" * 100_000, "nested"),
        (lambda text: text.replace('"v": 1', '"v": 9'), "newer Upheld"),
        (lambda text: text.replace('"board": "default"', '"board": "../x"'), "`board` name"),
        (lambda text: text.replace('"Parquet."', "7"), "record 1: `ruling` is not text"),
        (lambda text: text.replace("Parquet", "Café"), "not UTF-8"),
        (lambda text: text.replace('"op"', '"expires_at": "31/01/2999", "op"'), "record 1: `expires_at`"),
        (lambda text: text.replace('"source_task": null', '"source_task": []'), "`source_task` of P-1"),
        (lambda text: text.replace('"guard"', '"wish"'), "rule 1"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(host, become, tmp_path, spoil, cause):
    file = tmp_path / "team.json"
    host.rule(QUESTION, "Parquet.")
    host.slash(f"/teach {RULE}")
    host.cli("upheld", "export", str(file))
    file.write_text(spoil(file.read_text()), encoding="cp1252")
    become("default", tmp_path / "colleague")
    done = host.cli("upheld", "import", str(file))
    assert (done.code, str(file) in done.err, cause in done.err) == (2, True, True), done.err
    assert not day.store_of(host).exists()


def test_an_export_that_a_windows_script_rewrote_keeps_its_expiry(host, become, tmp_path):
    file = tmp_path / "team.json"
    host.rule(QUESTION, "Parquet.", "--expires", "2999-01-01T00:00Z")
    stored = host.precedent("show", "P-1").json()["expires_at"]
    host.cli("upheld", "export", str(file))
    file.write_text(file.read_text().replace(stored, "2998-12-31T19:00:00-05:00"), encoding="utf-16")
    become("default", tmp_path / "colleague")
    host.cli("upheld", "import", str(file))
    assert host.precedent("show", "P-1").json()["expires_at"] == stored


def test_export_overwrites_only_an_export(host, tmp_path):
    (file := tmp_path / "notes.txt").write_text("mine")
    assert (host.cli("upheld", "export", str(file)).code, file.read_text()) == (2, "mine")


@pytest.fixture
def log(host):
    host.rule(QUESTION, "Parquet.")
    return Board(day.store_of(host), "default").log.path


def test_a_log_restored_from_a_backup_works_once_the_advice_is_followed(host, log):
    backup = log.read_bytes()
    host.rule("Which port?", "8443.")
    log.write_bytes(backup)
    advice = host.precedent(*shlex.split(re.search("`hermes precedent (.*)`", host.precedent("list").err)[1]))
    assert "holds again" in follow(host, advice.err).err
    assert (answers(host), host.rule("Which kiln?", "Bo's.")) == ({"P-1": "Parquet."}, "P-3")


def test_what_a_cut_retired_comes_back_by_its_advice(host, log):
    log.write_bytes(log.read_bytes() + b"junk\n")
    follow(host, host.precedent("repair", "--truncate-after", "1").err)
    assert answers(host) == {"P-1": "Parquet."}


@pytest.mark.parametrize("how", ["git", "cat", "flag"])
def test_two_copies_that_each_gained_rulings_merge_into_one(host, log, tmp_path, how):
    base = log.read_bytes()
    shutil.copytree(day.store_of(host), tmp_path / "copy")
    theirs, bo = Board(tmp_path / "copy", "default").log, Author("bo", "cli")
    theirs.retire(theirs.add("Which font?", "Comic.", bo), "no", bo)
    theirs.add("Which kiln?", "Bo's.", bo)
    host.rule("Which port?", "8443.")
    sides = [path.read_bytes().removeprefix(base) for path in (log, theirs.path)]
    if how == "flag":
        assert host.precedent("repair", "--merge", str(theirs.path)).code == 0
    else:
        conflict = b"<<<<<<< ours\n%b=======\n%b>>>>>>> theirs\n" % tuple(sides)
        log.write_bytes(base + (conflict if how == "git" else base.join(sides)))
        follow(host, host.precedent("verify").err)
    assert sorted(answers(host).values()) == ["8443.", "Bo's.", "Parquet."]
    assert host.precedent("verify").code == 0


def test_a_ruling_whose_line_was_edited_is_kept_but_waits_to_be_looked_at(host, log):
    host.rule("Which port?", "8443.")
    log.write_text(log.read_text().replace("Parquet.", "CSV."))
    repaired = host.precedent("repair")
    assert (answers(host), json.loads(repaired.out)["preserved_retirements"]) == ({"P-2": "8443."}, ["P-1"])
    follow(host, repaired.err)
    assert answers(host)["P-1"] == "CSV."


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give a file away")
def test_what_root_writes_in_another_users_home_is_that_users(host):
    os.chown(host.root, 1234, 1234)
    host.rule(QUESTION, "Parquet.")
    host.slash(f"/teach {RULE}")
    assert {path.stat().st_uid for path in host.root.rglob("*")} == {1234}


def test_a_reader_that_leaves_ends_the_command_quietly(host, log, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        done = host.precedent("export")
    assert (done.code, done.err) == (0, "")
