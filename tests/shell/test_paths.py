"""The paths and code that a command's words stand for."""

import pytest

from upheld.shell import changes, expand, inline_code, named_paths, scan


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a < in > out 2>/dev/null 2>&1", "write out"),
        ("sudo rm -rf a -- -b", "remove a -r, remove -b -r"),
        ("mv x/a b", "move x/a -r, write b, write b/a -r"),
        ("cp -t d a", "write d, write d/a"),
        ("cp -rT a d", "write d -r"),
        ("ln -s /x/a", "write ., write ./a"),
        ("rsync -a --delete a/ d", "write d, remove d/ -r"),
        ("tee -a a >(b); truncate -s 0 c; dd if=d of=e", "write a, write c, write e"),
        ("sed -i.bak s/a/b/ f; sed -i '' -e p g; sed -n p h", "write f, write g"),
        ("perl -pi -e s/a/b/ f", "write f"),
        ("chmod -R 700 a; chmod -w b; chown me c", "write a -r, write b, write c"),
        ("curl -sSo a url; sort -o b c; git rm d", "write a, write b, remove d"),
        ("find a -name '*.o' -delete", "remove a/**/*.o"),
        ("find ! -name keep -delete", "remove ./**/*"),
        ("find a -name x -o -empty -exec rm {} +", "remove a/**/*"),
        ("cat a; find b; git rm --cached c", ""),
    ],
)
def test_changes(text: str, expected: str) -> None:
    found = [change for command in scan(text).commands for change in changes(command)]
    assert ", ".join(f"{kind} {path}{' -r' * recursive}" for path, kind, recursive in found) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("echo a > b", ["b"]),
        ("grep -A 2 pattern a", ["a"]),
        ("grep -e pattern a", ["a"]),
        ("git commit -am message a", ["commit", "a"]),
        ("A=a ./b --out=c -o/d if=e", ["a", "./b", "c", "/d", "e"]),
    ],
)
def test_named_paths(text: str, expected: list[str]) -> None:
    assert named_paths(scan(text).commands[-1]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("python3.12 -Ic code", ["code"]),
        ("node --eval=code", ["code"]),
        ("python - x <<< code", ["code\n"]),
        ("python tool.py -c x <<< data", []),
        ("python -m json.tool <<< data", []),
        ("cat <<< data", []),
    ],
)
def test_inline_code(text: str, expected: list[str]) -> None:
    assert inline_code(scan(text).commands[-1]) == expected


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("~/a/~", ["/h/a/~"]),
        ("${HOME}/$UNKNOWN/*", ["/h/$UNKNOWN/*"]),
        ("${A:-${HOME}/x}/${HOME:-y}", ["/h/x//h"]),
        ("$(pwd)/$(date)", ["/p/$(date)"]),
        ("a{,.{b,c}}", ["a", "a.b", "a.c"]),
    ],
)
def test_expand(word: str, expected: list[str]) -> None:
    assert expand(word, {"HOME": "/h", "PWD": "/p"}) == expected


def test_braces_are_bounded() -> None:
    assert len(expand("{a,b}" * 40, {})) == 64
