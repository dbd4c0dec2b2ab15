"""Hermes's own commands for profiles and boards, with the installed plugin."""

import json
import subprocess
import tarfile

import pytest

from upheld_harness.hermes import find_hermes
from upheld_harness.install import install_plugin
from upheld_harness.suites.scenario.home import Home

pytestmark = pytest.mark.hermes


def test_rules_follow_a_profile_through_rename_export_and_import(tmp_path):
    hermes, home = find_hermes(), Home(tmp_path / "home")
    home.create(url="", key="", model="", profiles=["coder"])
    install_plugin(home.root)

    def run(*words):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True, "check": True}
        return subprocess.run([hermes, *words], cwd=tmp_path, env=home.environment(hermes), **options).stdout

    run("-p", "coder", "trust-ladder", "teach", "never push to main")
    run("profile", "rename", "coder", "builder")
    run("profile", "export", "builder", "-o", "builder.tar.gz")
    run("profile", "import", "builder.tar.gz", "--name", "copy")
    for profile in ("copy", "builder"):
        verdict = run("-p", profile, "trust-ladder", "test", "--json", "terminal", "git push origin main")
        assert [hit["rule"] for hit in json.loads(verdict)["hits"]] == ["r1"]


def test_an_answer_can_hold_on_all_boards_and_replace_the_boards_own(operator):
    question, kanban = "Should the export be CSV or Parquet?", operator.kanban
    operator.rule(question, "CSV.")
    with kanban.connect_closing() as board:
        card = kanban.create_task(board, title="A card", assignee="default")
        kanban.block_task(board, card, reason=question, kind="needs_input")
    for _ in range(2):
        said = operator.precedent("answer", card, "Parquet.", "--all-boards", "--replace").out
        assert "P-100001" in said
        assert "on all boards" in said
    for board in ("default", "other"):
        assert [row["id"] for row in operator.precedent("list", "--json", "--board", board).json()] == [
            "P-100001"
        ]


def test_the_plugins_code_survives_the_masking_of_an_exported_profile(tmp_path):
    """Newer hosts mask a line such as `SOME_PASSWORD = ...` in an export. Give the constant another name."""
    hermes, home = find_hermes(), Home(tmp_path / "home")
    home.create(url="", key="", model="", profiles=["coder"])
    install_plugin(home.root)
    export = [hermes, "profile", "export", "coder", "-o", tmp_path / "coder.tar.gz"]
    subprocess.run(export, env=home.environment(hermes), stdin=subprocess.DEVNULL, check=True)
    with tarfile.open(export[-1]) as archive:
        files = [each for each in archive if each.isfile() and each.name.startswith("coder/plugins/")]
        exported = {each.name: archive.extractfile(each).read().splitlines() for each in files}
    assert len(exported) > 100
    installed = {name: set((home.root / "profiles" / name).read_bytes().splitlines()) for name in exported}
    masked = [
        f"{name}: {line}" for name, lines in exported.items() for line in lines if line not in installed[name]
    ]
    assert not masked, "\n".join(masked)
