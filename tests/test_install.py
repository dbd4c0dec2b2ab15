"""`upheld install`, and Hermes's own installer on the same folder."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from upheld_harness.bundled import bundled
from upheld_harness.cli import app
from upheld_harness.errors import InputError
from upheld_harness.hermes import find_hermes
from upheld_harness.install import default_home, install_plugin, uninstall_plugin
from upheld_harness.suites.scenario.home import Home

CONFIG = """\
# My settings
model:
    default: "big"   # the good one
    fallback: null
    thinking: off
plugins:
    enabled:
      - other  # keep this

# About the terminal
terminal: {backend: local}
"""


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    (folder / "__pycache__").mkdir(parents=True)
    (folder / "__pycache__" / "old.pyc").write_text("")
    (folder / "plugin.yaml").write_text("name: upheld\n")
    return folder


@pytest.fixture
def root(tmp_path):
    (tmp_path / "root" / "profiles" / "coder").mkdir(parents=True)
    return tmp_path / "root"


def snapshot(folder):
    return {path: path.is_file() and (path.read_bytes(), path.stat().st_ino) for path in folder.rglob("*")}


def test_the_command_installs_in_every_profile_and_a_second_run_changes_nothing(root):
    def install():
        printed = CliRunner().invoke(app, ["install", "--hermes-home", str(root), "--json"]).stdout
        return [(each["profile"], each["plugin"], each["config"]) for each in json.loads(printed)]

    assert install() == [("default", "installed", "enabled"), ("coder", "installed", "enabled")]
    for home in (root, root / "profiles" / "coder"):
        assert (home / "plugins" / "upheld" / "plugin.yaml").is_file()
        assert yaml.safe_load((home / "config.yaml").read_text()) == {"plugins": {"enabled": ["upheld"]}}
    before = snapshot(root)
    assert {each[1:] for each in install()} == {("unchanged", "already enabled")}
    assert snapshot(root) == before


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_one_line_is_added_to_a_config_and_the_rest_stays(root, source, start, newline):
    config = root / "config.yaml"
    config.write_bytes((start + CONFIG.replace("\n", newline)).encode())
    install_plugin(root, source)
    wanted = CONFIG.replace("      - other", "      - upheld\n      - other")
    assert config.read_bytes().decode() == start + wanted.replace("\n", newline)


@pytest.mark.parametrize(
    "text",
    [
        "# note",
        "a: 1 # note",
        "{a: 1} # note\n",
        "---\n# note\na: 1\n...\n",
        "plugins: # note\na: 1\n",
        "plugins:\n  enabled:\n# note\na: 1\n",
        "plugins:\n  enabled: []\n# note\na: 1\n",
        "plugins: {enabled: [upheld], disabled: [upheld, x]} # note\n",
        "plugins:\n  disabled:\n  - x\n  - upheld\n# note\na: 1\n",
        "plugins:\n  disabled:\n  - upheld\n# note\na: 1\n",
    ],
)
def test_every_shape_of_config_ends_enabled_with_its_comment(root, source, text):
    (root / "config.yaml").write_text(text)
    install_plugin(root, source)
    edited = (root / "config.yaml").read_text()
    config = yaml.safe_load(edited)
    assert config["plugins"]["enabled"] == ["upheld"]
    assert "upheld" not in config["plugins"].get("disabled", [])
    assert config.get("a") == (yaml.safe_load(text) or {}).get("a")
    assert edited.count("# note") == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a: 1\nb: c: d\n", ":2: not valid YAML"),
        (b"a: secret\na: secret\n", ":2: not valid YAML (a key appears twice)"),
        (b"- a\n", "should hold a mapping"),
        (b"plugins: [a]\n", "`plugins` should be a mapping"),
        (b"plugins: {enabled: all}\n", "`plugins.enabled` should be a list"),
        (b"a: &shared [x]\nplugins: {enabled: *shared}\n", "cannot be edited safely"),
        (b"a: \xff\n", "not UTF-8"),
    ],
)
def test_a_broken_config_in_any_profile_stops_the_whole_install(root, source, content, cause):
    config = root / "profiles" / "coder" / "config.yaml"
    config.write_bytes(content)
    before = snapshot(root)
    with pytest.raises(InputError) as refusal:
        install_plugin(root, source)
    assert str(refusal.value).startswith(str(config))
    assert cause in str(refusal.value)
    assert snapshot(root) == before


def test_an_upgrade_replaces_the_code_and_keeps_the_data(root, source):
    (source / "old.py").write_text("")
    install_plugin(root, source)
    (root / "plugin-data" / "upheld").mkdir(parents=True)
    (root / "plugin-data" / "upheld" / "rulings").write_text("kept")
    data = snapshot(root / "plugin-data")
    (source / "old.py").rename(source / "new.py")
    assert [each.plugin for each in install_plugin(root, source)] == ["updated", "updated"]
    assert sorted(path.name for path in (root / "plugins" / "upheld").iterdir()) == ["new.py", "plugin.yaml"]
    assert snapshot(root / "plugin-data") == data


def test_links_lead_to_files_that_are_kept(root, source, tmp_path):
    checkout = shutil.copytree(source, tmp_path / "checkout")
    (checkout / "mine.py").write_text("")
    (root / "plugins").mkdir()
    (root / "plugins" / "upheld").symlink_to(checkout)
    dotfile = tmp_path / "dotfile.yaml"
    dotfile.write_text("a: 1\n")
    dotfile.chmod(0o640)
    (root / "config.yaml").symlink_to(dotfile)
    install_plugin(root, source)
    assert (checkout / "mine.py").exists()
    assert "upheld" in dotfile.read_text()
    assert dotfile.stat().st_mode & 0o777 == 0o640


def test_someone_else_s_folder_is_not_replaced(root, source):
    (root / "plugins" / "upheld").mkdir(parents=True)
    (root / "plugins" / "upheld" / "thesis.txt").write_text("only copy")
    with pytest.raises(InputError, match="something other than this plugin"):
        install_plugin(root, source)
    assert (root / "plugins" / "upheld" / "thesis.txt").exists()


def test_the_default_home_is_the_root_even_from_a_profile(root, tmp_path, monkeypatch):
    monkeypatch.setenv("HERMES_HOME", str(root / "profiles" / "coder"))
    assert default_home() == root
    monkeypatch.delenv("HERMES_HOME")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    with pytest.raises(InputError, match="--hermes-home"):
        default_home()
    (tmp_path / ".hermes").mkdir()
    assert default_home() == tmp_path / ".hermes"


@pytest.mark.hermes
def test_both_installers_give_a_working_plugin_and_share_its_rulings(tmp_path):
    hermes = find_hermes()
    home = Home(tmp_path / "home")
    home.create(url="", key="", model="", profiles=["coder"])
    repository = tmp_path / "repository"
    shutil.copytree(bundled("plugin"), repository / "plugin", ignore=shutil.ignore_patterns("__pycache__"))

    def run(*command):
        environment = home.environment(hermes)
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True, "check": True}
        return subprocess.run(command, cwd=repository, env=environment, **options).stdout.strip()

    run("git", "init")
    run("git", "add", ".")
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Plugin")
    run(hermes, "plugins", "install", f"{repository.as_uri()}#plugin", "--enable")
    assert run(hermes, "precedent", "add", "--question", "Which ink?", "--ruling", "Black.") == "P-1"

    (home.root / "plugins" / "upheld" / "from_an_older_version.py").write_text("")
    assert [each.plugin for each in install_plugin(home.root)] == ["updated", "installed"]
    for profile in ("default", "coder"):
        listed = json.loads(run(hermes, "-p", profile, "precedent", "list", "--json"))
        assert [ruling["ruling"] for ruling in listed] == ["Black."]


@pytest.mark.parametrize("config", [CONFIG, "# Mine\nmodel: big\n", "plugins:\n  enabled: []\n", "a: 1\r\n"])
def test_uninstalling_gives_back_the_config_and_keeps_the_data(root, source, config):
    (root / "config.yaml").write_bytes(config.encode())
    (data := root / "plugin-data/upheld/boards/default").mkdir(parents=True)
    (data / "rulings.jsonl").write_text("kept")
    install_plugin(root, source)
    assert [(each.plugin, each.config) for each in uninstall_plugin(root)] == [("removed", "disabled")] * 2
    assert not any(root.glob("**/plugins/*"))
    assert (data / "rulings.jsonl").read_text() == "kept"
    if "[]" not in config:
        assert (root / "config.yaml").read_bytes() == config.encode()
    assert {(each.plugin, each.config) for each in uninstall_plugin(root)} == {
        ("not installed", "not enabled")
    }


def test_uninstalling_removes_a_link_and_not_what_it_leads_to(root, source, upheld):
    (root / "plugins").mkdir()
    (root / "plugins/upheld").symlink_to(source)
    assert "default: plugin removed" in upheld("uninstall", "--hermes-home", root).out
    assert (source / "plugin.yaml").exists()
