"""What `scan` reads out of a command line. The commands here are text and are never run."""

import pytest

from upheld.shell import MAX_DEPTH, MAX_LENGTH, Command, Gap, Redirect, scan


def started(text: str) -> list[str]:
    return [" ".join((command.program, *command.args)) for command in scan(text).commands if command.program]


def last(text: str) -> Command:
    return scan(text).commands[-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 1 && b || c; d & e | f |& g\nh", ["a 1", "b", "c", "d", "e", "f", "g", "h"]),
        ("a &&\n b \\\n 1 # c; d", ["a", "b 1"]),
        ("a#b c#d", ["a#b c#d"]),
        ("(a; (b)) && { c; } && ! d && time e", ["a", "b", "c", "d", "e"]),
        ("((a); b)", ["a", "b"]),
        ("if a; then b; elif c; then d; else e; fi", ["a", "b", "c", "d", "e"]),
        ("for x in 1 $(a); do b; done; for ((i=0; i<2; i++)); do c; done", ["a", "b", "c"]),
        ("while a; do b; done < f; until c\ndo d\ndone", ["a", "b", "c", "d"]),
        ("case $x in a | b) c;; (d) e;& *) f\nesac; g", ["c", "e", "f", "g"]),
        ("x=$(case y in a) b;; esac)", ["b"]),
        ("f() { a; }; function g { b; }; f", ["a", "b", "f"]),
        ("[[ $(a) =~ ^(b|c)$ && d < e ]] && f", ["a", "f"]),
        ("(( x = 1 << $(a) )); b $((2 * (1 + 1)))", ["a", "b $((2 * (1 + 1)))"]),
        ('a "$(b ")")" `c` ${x:-$(d)}', ["b )", "c", "d", 'a $(b ")") `c` ${x:-$(d)}']),
        ("a '$(b)' \\`c\\` \"\\$(d)\"", ["a $(b) `c` $(d)"]),
        ("diff <(a) >(b)", ["a", "b", "diff <(a) >(b)"]),
        ("x=(1\n$(a)) b !(c|d)", ["a", "b !(c|d)"]),
        ("echo if then done }", ["echo if then done }"]),
        ("cat > f <<'E'\nit's $(a)\nE\nb", ["cat", "b"]),
        ("cat > f <<E\nit's $(a) \\$(c)\nE\nb", ["cat", "a", "b"]),
        ("a \"$(cat <<'E'\ndon't )\nE\n)\"; b", ["cat", "a $(cat <<'E'\ndon't )\nE\n)", "b"]),
        ("x=$(cat <<E\n1\nE); b", ["cat", "b"]),
        ("bash <<'E'\na\nE", ["bash", "a"]),
        ("cat <<E | sudo sh -s\na\nE", ["cat", "sudo", "sh -s", "a"]),
        ("echo 'a; b' | sh", ["echo a; b", "sh", "a", "b"]),
        ("bash run.sh <<E\na\nE", ["bash run.sh"]),
        ("bash -o pipefail -lc 'a | b' zero", ["bash -o pipefail -lc zero", "a", "b"]),
        ("eval 'a;' b; trap c EXIT; su me -c d", ["eval", "a", "b", "trap EXIT", "c", "su me -c", "d"]),
        ("sudo -u me env -u A B=1 nohup a -u", ["sudo -u me", "env -u A B=1", "nohup", "a -u"]),
        ("timeout -s 9 5 nice -n 1 a", ["timeout -s 9 5", "nice -n 1", "a"]),
        ("uv run --with x a 1; uv pip install x", ["uv run --with x", "a 1", "uv pip install x"]),
        ("command -v a; command a", ["command -v a", "command", "a"]),
        ("watch -n 1 'a; b'; env -S 'c 1' 2", ["watch -n 1", "a", "b", "env -S c 1", "c 1 2"]),
        ("a | xargs -n 1 b", ["a", "xargs -n 1", "b"]),
        ("echo 1 2 | xargs -I % a % z", ["echo 1 2", "xargs -I %", "a 1 2 z"]),
        ("find d -name '*.o' -exec a {} + -ok b \\;", ["find d -name *.o", "a d/**/*.o", "b"]),
        ("find d | xargs a", ["find d", "xargs", "a d/**/*"]),
    ],
)
def test_commands(text: str, expected: list[str]) -> None:
    assert started(text) == expected
    assert not scan(text).gaps


def test_quotes_are_removed_and_expansions_kept() -> None:
    command = last(r"""/bin/r'm' "a b"\ c '' $'\x41\n' "\"\d" "$HOME"/*""")
    assert (command.name, command.args) == ("rm", ("a b c", "", "A\n", '"\\d', "$HOME/*"))


def test_redirects() -> None:
    command = last("<in a 2>&1 >out 1 2>>'a log' &>all >&-")
    assert command.args == ("1",)
    assert command.redirects == (("<", "in"), (">", "out"), (">>", "a log"), ("&>", "all"))
    assert last("{ a; } > out") == Command("", redirects=(Redirect(">", "out"),))


def test_stdin() -> None:
    commands = scan("a <<-A; b <<B; c <<< 'x y'\n\tone\n\tA\nB2\nB\n").commands
    assert [command.stdin for command in commands] == ["one\n", "B2\n", "x y\n"]


def test_environment() -> None:
    assert last("A=1 env -u B C='x y' a D=2")[:4] == ("a", ("D=2",), (("A", "1"), ("C", "x y")), ("B",))
    assert last("export A=1 B").assignments == (("A", "1"),)
    assert last("for f in a b").assignments == (("f", "a"), ("f", "b"))
    assert last("unset -v A B").unsets == last("export -n A B").unsets == ("A", "B")
    assert last("env -i sh -c a").empty_environment
    assert not last("env -i a; b").empty_environment


@pytest.mark.parametrize(
    ("text", "folder"),
    [
        ("cd a && cd b; x", "a/b"),
        ("cd a; cd /b; x", "/b"),
        ('cd a; cd "$D"; x', "$D"),
        ("cd; x", "~"),
        ("cd a; cd b; cd -; x", "a"),
        ("cd -; cd a; x", None),
        ("pushd a; pushd b; popd; x", "a"),
        ("(cd a); $(cd b); cd c | y; cd d & bash -c 'cd e'; x", "."),
        ("{ cd a; }; eval cd b; builtin cd c; x", "a/b/c"),
        ("cd a; env -C b sh -c x", "a/b"),
    ],
)
def test_folder(text: str, folder: str | None) -> None:
    assert last(text).folder == folder


@pytest.mark.parametrize("rest", ["b 'c", 'b "c', "b $(c", "b `c", "if b", "b )", "b &&", "| b", "b >", "fi"])
def test_a_mistake_keeps_what_was_read(rest: str) -> None:
    assert started(f"a\n{rest}")[0] == "a"
    assert scan(f"a\n{rest}").gaps == {Gap.SYNTAX}


@pytest.mark.parametrize("text", ["$TOOL x", 'eval "$x"', "cat script | sh"])
def test_computed_commands_are_flagged(text: str) -> None:
    assert scan(text).gaps == {Gap.COMPUTED}


def test_size_limit() -> None:
    script = scan("a #" + "." * MAX_LENGTH + "\nb")
    assert script == ((Command("a"),), {Gap.SIZE})


@pytest.mark.parametrize("opener", ["( ", "$(", "${x:-", '"$(', "x=(", "sudo ", "eval "])
def test_nesting_limit(opener: str) -> None:
    script = scan("a; " + opener * 2000 + "b")
    assert script.commands[0].program == "a"
    assert Gap.NESTING in script.gaps


def test_nesting_up_to_the_limit_is_read() -> None:
    assert scan("( " * MAX_DEPTH + "a" + " )" * MAX_DEPTH) == ((Command("a"),), set())


def test_text_that_doubles_at_each_level_is_cut_short() -> None:
    script = scan('eval "$(' * 20 + "a" + ')"' * 20)
    assert Gap.NESTING in script.gaps
    assert len(script.commands) < 2000


def test_a_command_knows_its_wrappers_and_its_pipeline() -> None:
    last = scan("curl x | tee y | sudo env bash -c 'cd a; ls'").commands
    assert last[-1].started_by == ("sudo", "env", "bash")
    assert last[-3].fed_by == ("curl", "tee")
