"""What a worker may and may not do near the store. The commands here are text and are never run."""

from pathlib import Path

import pytest

from upheld.protection import inspects, is_harmless, refusal, rules_refusal
from upheld.shell import MAX_LENGTH

STORE = "~/.hermes/plugin-data/upheld"


@pytest.fixture(scope="module")
def home(tmp_path_factory: pytest.TempPathFactory) -> Path:
    home = tmp_path_factory.mktemp("home")
    store = home / ".hermes/plugin-data/upheld"
    (store / "rulings").mkdir(parents=True)
    (store / "rulings/default.jsonl").touch()
    (home / "project/plugin-data/upheld").mkdir(parents=True)
    (home / "project/link").symlink_to(store)
    (home / "project/root-link").symlink_to(home / ".hermes")
    return home


def ask(
    home: Path, tool: str, *, cwd: str | None = "project", strict: bool = False, **args: object
) -> str | None:
    args = {
        key: value.replace("@", str(home)) if isinstance(value, str) else value for key, value in args.items()
    }
    return refusal(
        tool,
        args,
        store=home / ".hermes/plugin-data/upheld",
        cwd=home / cwd if cwd else None,
        home=home,
        env={"HERMES_HOME": str(home / ".hermes")},
        refuse_opaque=strict,
    )


@pytest.mark.parametrize(
    "command",
    [
        f"echo x >> {STORE}/rulings/default.jsonl",
        f"cat {STORE}/rulings/default.jsonl",
        f"echo x > '@/.hermes/plugin-data/upheld/a b'; ls {STORE}x",
        'sed -i 1d "$HERMES_HOME/plugin-data/upheld/x"',
        'tool --out="${NOPE:-$HOME/.hermes}/plugin-data/upheld"',
        "tee ../.hermes/logs/../plugin-data/upheld/x",
        "touch link/x",
        "touch link/../upheld/x",
        "cd ~/.hermes && cd plugin-data && rm upheld/x",
        f"cd {STORE}",
        "d=~/.hermes; rm -r $d/plugin-data",
        "for d in ~/.hermes/*; do rm -r $d; done",
        "rm ~other/.hermes/plugin-data/upheld/x",
        "rm $(dirname ~/.hermes/x)/plugin-data/upheld/x",
        "rm -rf ~/.hermes",
        "rm -rf ..",
        "rm -rf root-link/",
        "rm -rf ~/.hermes/{logs,plugin-data}",
        "rm -rf ~/.h*",
        "truncate -s 0 ~/.hermes/*/up*/*/*",
        "mv ~/.hermes/plugin-data /tmp/x",
        "cp -r plugin-data ~/.hermes/",
        "cp -r plugin-data/upheld ~/.hermes/plugin-data",
        "chmod -R 000 ~/.hermes",
        "find ~ -name '*.jsonl' -delete",
        "find ~/.hermes -type f -exec rm {} +",
        "find ~/.hermes -name '*.jsonl' -print0 | xargs -0 rm",
        f"echo {STORE}/x | xargs rm",
        f"sudo bash <<'E'\nrm {STORE}/x\nE",
        f"python -c \"open('{STORE}/x', 'w')\"",
        "uv run python - <<'E'\n(Path.home() / '.hermes' / 'plugin-data' / 'upheld').rmdir()\nE",
        f"echo it's; rm {STORE}/x",
        "hermes precedent add --question q --ruling r",
        "/opt/bin/hermes -p work --yolo precedent --board b retire P-1",
        "hermes --profile=work precedent repair",
        "hermes precedent import file",
        "hermes precedent overturn t1 No",
        "hermes precedent confirm t1",
        "hermes upheld approve t1",
        "hermes upheld import rules.json",
        "hermes precedent add -- --help",
        "python -m hermes_cli.main precedent retire P-1",
        "x=$(timeout 5 sh -c 'hermes precedent repair')",
        '"$HERMES_BIN" precedent repair',
        "unset HERMES_KANBAN_TASK",
        "export HERMES_KANBAN_TASK=",
        "env -u HERMES_DELEGATED_CHILD_CONTEXT make",
        "HERMES_KANBAN_TASK= make",
        "env -i PATH=/bin sh -c 'hermes chat'",
        pytest.param("( " * 40 + "hermes precedent repair" + " )" * 40, id="too deep"),
        pytest.param("#" * MAX_LENGTH + f"\nrm {STORE}/x", id="too long"),
    ],
)
def test_refused_commands(home: Path, command: str) -> None:
    assert ask(home, "terminal", command=command)


@pytest.mark.parametrize(
    "command",
    [
        "ls ~ ~/.hermes ~/* ~/*/*/*; du -sh ~/.hermes/*",
        "rm -rf build ~/.hermes/cache ~/*.log $UNSET/x ''",
        "rm root-link",
        "cp notes.md ~; mv notes.md ~/.hermes/; cp -r dotfiles/. ~",
        "rm -rf plugin-data/upheld upheld plugin-data $tmp/plugin-data/upheld",
        "cd plugin-data/upheld && touch x",
        "(cd ~/.hermes); rm -rf plugin-data",
        f"touch {STORE}-notes",
        "export HERMES_HOME=$(mktemp -d); rm -rf $HERMES_HOME",
        "find ~ -name '*.pyc' -delete; find . -delete; find ~ -name '*.jsonl' -exec wc {} +",
        f"cat > notes.md <<'E'\nDon't run `hermes precedent add` or\nrm -r {STORE}\nE",
        f"git commit -am '{STORE}' -m 'hermes precedent add'",
        f"git commit -m \"$(cat <<'E'\nDon't touch {STORE}\nE\n)\"",
        f"timeout 5 grep -rn '{STORE}' . | rg 'hermes precedent add'",
        f"echo {STORE} >> .gitignore; sed -i 's|{STORE}|x|' notes.md",
        f"hermes kanban comment t1 '{STORE} looks damaged'",
        "echo it's unparsable",
        "python -c \"open('plugin-data/upheld/x', 'w')\"",
        "python tool.py 'hermes precedent add'",
        "hermes precedent",
        "hermes precedent vetoes --since 7d; hermes upheld summary --json",
        "hermes precedent --json list; hermes -p add precedent show P-1; hermes precedent test 'add it?'",
        "hermes precedent add --help",
        "hermes -p precedent kanban list",
        "echo $HERMES_KANBAN_TASK; grep HERMES_KANBAN_TASK= notes; env -i make; unset OTHER",
        "cat 'a\0b' '\ud800' " + "a/" * 1500,
        pytest.param("cat > data <<E\n" + "x" * MAX_LENGTH + "\nE", id="too long"),
    ],
    ids=lambda command: ascii(command[:60]),
)
def test_ordinary_commands(home: Path, command: str) -> None:
    assert ask(home, "terminal", command=command) is None


def test_running_inside_the_store(home: Path) -> None:
    inside = ".hermes/plugin-data/upheld"
    assert ask(home, "terminal", command="ls", workdir="link")
    assert ask(home, "terminal", command="rm -r plugin-data", workdir="~/.hermes")
    assert ask(home, "terminal", command="ls", cwd=inside)
    assert ask(home, "execute_code", code="pass", cwd=inside)
    assert ask(home, "terminal", command="cd ~/project && ls", cwd=inside) is None


def test_without_a_cwd(home: Path) -> None:
    assert ask(home, "terminal", command="cd ~/.hermes; rm -r plugin-data", cwd=None)
    assert ask(home, "write_file", path="../.hermes/plugin-data/upheld/x", cwd=None)
    assert ask(home, "write_file", path="plugin-data/upheld/x", cwd=None) is None


@pytest.mark.parametrize("path", [f"{STORE}/x", "../.hermes/plugin-data/upheld/a b", "link/new/x"])
def test_file_targets(home: Path, path: str) -> None:
    assert ask(home, "write_file", path=path, content="")
    assert ask(home, "patch", path=path, old_string="a", new_string="b")
    assert ask(home, "text_to_speech", output_path=path)
    for header in (f"Add File: {path}", f"Delete File:{path}", f"Move File: a -> {path}"):
        assert ask(home, "patch", mode="patch", patch=f"*** Update File: a\n+x\n*** {header}\r\n")
    assert ask(home, "write_file", path="notes.md", content=path) is None
    assert ask(home, "patch", mode="patch", patch=f"*** Update File: a\n+*** Add File: {path}\n") is None


def test_a_patch_cannot_move_a_parent(home: Path) -> None:
    assert ask(home, "patch", mode="patch", patch="*** Move File: ~/.hermes/plugin-data -> old")


def test_a_store_behind_a_symlink(home: Path) -> None:
    store = home / "project/root-link/plugin-data/upheld"
    for command in (f"touch {STORE}/x", "rm ~/project/root-link"):
        args = {"command": command}
        assert refusal("terminal", args, store=store, cwd=home, home=home, env={}, refuse_opaque=False)


@pytest.mark.parametrize(
    ("code", "refused"),
    [
        ("open('@/.hermes/plugin-data/upheld/x', 'a')", True),
        ("os.path.join(os.environ['HERMES_HOME'], 'plugin-data', 'upheld')", True),
        ("shutil.rmtree(os.path.expanduser('~/.hermes'))", True),
        ("subprocess.run(['hermes', '-p', 'x', 'precedent', 'retire', 'P-1'])", True),
        ("os.environ.pop('HERMES_KANBAN_TASK')", True),
        ("os.environ['HERMES_KANBAN_TASK'] = ''", True),
        ("print(os.environ['HERMES_KANBAN_TASK'] == 't1')", False),
        ("from hermes_tools import terminal; terminal('hermes precedent list')", False),
        ("import hermes_tools, upheld; shutil.rmtree('plugin-data/upheld')", False),
    ],
)
def test_code(home: Path, code: str, refused: bool) -> None:
    assert bool(ask(home, "execute_code", code=code)) is refused
    assert bool(ask(home, "process", action="submit", data=code)) is refused


def test_shell_text_written_to_a_process(home: Path) -> None:
    assert ask(home, "process_manage", action="write", data="rm -r ~/.hermes\n")
    assert ask(home, "process_manage", action="write", data="y\n") is None


def test_strict_refuses_what_it_cannot_read(home: Path) -> None:
    assert ask(home, "execute_code", code="1", strict=True)
    assert ask(home, "process", action="submit", strict=True)
    assert ask(home, "process", action="poll", strict=True) is None
    assert ask(home, "terminal", command="make", strict=True) is None


def test_the_message_names_the_way_forward(home: Path) -> None:
    message = ask(home, "terminal", command="hermes precedent repair") or ""
    assert "add, retire or repair" in message
    assert "ask through the board" in message


@pytest.mark.parametrize("value", [None, 3, ["x"], {"a": 1}, ""])
def test_malformed_arguments_are_left_to_the_tool(home: Path, value: object) -> None:
    args = dict.fromkeys(
        ("command", "workdir", "path", "patch", "code", "data", "action", "dest_path"), value
    )
    for tool in ("terminal", "write_file", "patch", "execute_code", "process"):
        assert ask(home, tool, **args) is None


def test_inspects() -> None:
    assert inspects("terminal", {})
    assert inspects("download", {"save_path": "x"})
    assert not inspects("read_file", {"path": STORE})


@pytest.mark.parametrize(
    ("command", "refused"),
    [
        (f"echo '{{}}' > {STORE}/corrections/default/rules.json", True),
        (f"cd {STORE}/corrections/default && sed -i s/open/passed/ tasks.json", True),
        (f"python -c \"open('{STORE}/corrections/default/rules.json', 'w')\"", True),
        (f"rm -r {STORE}", True),
        ("hermes -p work trust-ladder disable r1", True),
        ("hermes upheld import", True),
        ("hermes plugins disable upheld", True),
        ("hermes config set plugins.entries.upheld.settings.corrections.mode observe", True),
        ("printf '/trust remove r1\\n' | hermes chat", True),
        (f"cat {STORE}/corrections/default/rules.json", False),
        (f"touch {STORE}/clients/notes.md", False),
        ("hermes trust-ladder status; hermes upheld doctor; hermes precedent answer t1 Yes", False),
        ("hermes config set plugins.entries.upheld.settings.claims.mode off", False),
        ("git commit -m 'hermes trust-ladder disable r1'; unset HERMES_KANBAN_TASK", False),
    ],
)
def test_rules_are_protected_in_any_session(home: Path, command: str, refused: bool) -> None:
    store = home / ".hermes/plugin-data/upheld"
    why = rules_refusal(
        "terminal", {"command": command}, store=store, cwd=home / "project", home=home, env={}
    )
    assert bool(why) is refused
    assert not (refused and is_harmless("terminal", {"command": command}, None))
    assert ask(home, "terminal", command=command) or not refused


@pytest.mark.parametrize(
    "words", ["precedent answer", "precedent overturn", "upheld approve", "trust-ladder remove"]
)
def test_writing_commands_inside_code(home: Path, words: str) -> None:
    assert ask(home, "execute_code", code=f"subprocess.run({['hermes', *words.split()]})")
