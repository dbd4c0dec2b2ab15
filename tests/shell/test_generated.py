"""The scanner on generated text: valid scripts against tree-sitter-bash, and noise against itself."""

from collections import Counter

import tree_sitter_bash
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from tree_sitter import Language, Node, Parser

from upheld.shell import changes, expand, inline_code, named_paths, scan

PARSER = Parser(Language(tree_sitter_bash.language()))
QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=80)

WORDS = ["x", "-f", "'a; b'", '"it\'s | c"', "\\;", "$v", "${v:-a}", "$((1 + 2))", "'$(no)'", "a#b", "done"]
SHAPES = [
    "A; B",
    "A && B",
    "{ A | B; }",  # Braced, as tree-sitter misreads some lines that follow a three-stage pipeline.
    "A # no\nB",
    "( A ) || B",
    "{ A; } > f; B",
    "if A; then B; fi",
    "while A; do B; done",
    "for v in a b; do A; done; B",
    "case $v in a|b) A;; *) B;; esac",
    'one "$( A )"; B',
    "two <( A ) $( B )",
    "v=$( A ); B",
    "fn() { A; }; B",
    "{ cat <<'END'\nno 'way $(no)\nEND\nA; }; B",
]
SIMPLE = st.builds(
    lambda name, words: " ".join([name, *words]),
    st.sampled_from(["ls", "git", "V=1 make"]),
    st.lists(st.sampled_from(WORDS), max_size=3),
)
SCRIPTS = st.recursive(
    SIMPLE,
    lambda inner: st.builds(
        lambda shape, a, b: shape.replace("B", b).replace("A", a), st.sampled_from(SHAPES), inner, inner
    ),
    max_leaves=6,
)
PIECES = [
    *" \n\t\\'\"`$(){}[]<>|&;#=*~-\0é",
    *("$(", "${", "$((", "<<E", "\nE\n", "<<<", "$'\\x", ";;", "[[ ", "]]", "a=", "{a,b}", "{}", " -c "),
    *("case ", " in ", "esac", "for ", "if ", "cd ", "popd", "eval ", "sh ", "env ", "xargs ", "find "),
    *(" -exec ", " -I", "mv ", "sed -i ", "echo ", "printf ", "python ", "export ", "flock ", "function "),
]


def shapes(node: Node) -> Counter[tuple[str, int]]:
    """Each command's name and number of arguments."""
    found = sum(map(shapes, node.children), Counter())
    if node.type == "command" and (name := node.child_by_field_name("name")) and name.text:
        found[name.text.decode(), len(node.children_by_field_name("argument"))] += 1
    return found


@QUICK
@given(SCRIPTS)
def test_agrees_with_tree_sitter(text: str) -> None:
    script, tree = scan(text), PARSER.parse(text.encode())
    assert not script.gaps
    assume(not tree.root_node.has_error)
    ours = Counter((command.program, len(command.args)) for command in script.commands if command.program)
    assert ours == shapes(tree.root_node)


@QUICK
@given(st.lists(st.sampled_from(PIECES), min_size=5, max_size=40).map("".join))
def test_nothing_raises(text: str) -> None:
    expand(text, {"HOME": "/h"})
    for command in scan(text).commands:
        changes(command)
        named_paths(command)
        inline_code(command)


@QUICK
@given(st.text())
def test_quoted_text_is_one_argument(text: str) -> None:
    quoted = "'" + text.replace("'", "'\\''") + "'"
    assert [command.args for command in scan(f"note {quoted}").commands] == [(text,)]
