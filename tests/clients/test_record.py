"""Reading and editing one record, as people save them."""

import codecs
import sys

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from upheld.clients.errors import NotebookError
from upheld.clients.operations import apply, read_operations
from upheld.clients.record import parse_record
from upheld.clients.views import page, sections

HEAD = "---\nengagements: client\nid: ab\nname: Café Öst\n"


def parsed(front="", body=""):
    return parse_record("a.md", f"{HEAD}{front}---\n{body}".encode())


def edited(record, **op):
    return apply(record, read_operations([op], "client")[0])


@pytest.mark.parametrize(
    "written",
    [
        "aliases: [Öst, 'Jo''s, Ltd']\n",
        'aliases: [ "\\u00d6st" , "Jo\'s, Ltd", ]  # both\n',
        "aliases:\n- Öst\n- Jo's, Ltd\n",
        'Aliases :  # others\n\t- Öst # old\n\n  # note\n  - "Jo\'s, Ltd"\n',
        'aliases: [\n  Öst,  # short, [old]\n  "Jo\'s, Ltd"\n]\n',
        'aliases:\n  [Öst, "Jo\'s, Ltd"]\nother:\n  nested: {a: [1, 2]}\n  text: |\n    name: no\n',
    ],
)
def test_every_style_of_list_reads_the_same(written):
    entry = parsed(written).entry
    assert (entry.aliases, entry.problems) == (("Öst", "Jo's, Ltd"), ())


@pytest.mark.parametrize(
    ("written", "line", "cause"),
    [
        ("aliases: [one, two\n", 5, "brackets"),
        ("status: gone\n", 5, "active or paused or former"),
        ("\nname: Again\n", 6, "twice"),
        ("status:active\n", 5, "space after the colon"),
        ("aliases:\n  - one\n  two\n", 7, "not valid YAML"),
        ('status: "active\n', 5, "quotes"),
        ('aliases: ["C:\\work"]\n', 5, "backslash"),
    ],
)
def test_a_fault_is_named_with_its_line(written, line, cause):
    [problem] = parsed(written).entry.problems
    assert problem.line == line and cause in problem.cause


@pytest.fixture(params=["yaml", "ruamel.yaml"])
def either_library(request, monkeypatch):
    if request.param != "yaml":
        monkeypatch.setitem(sys.modules, "yaml", None)


@pytest.mark.parametrize(
    "written",
    [
        "aliases:\n- Fernhill Bakery/2026\n  spring menu\n- Two\n",
        "aliases:\n- >-\n  Fernhill Bakery/2026\n  spring menu\n- Two\n",
        'aliases:\n- "Fernhill Bak\\\n  ery/2026 spring menu"\n- Two\n',
        "aliases: &id001\n- Fernhill Bakery/2026 spring menu\n- Two\n",
    ],
)
def test_a_wrapped_or_anchored_list_is_read_as_yaml_and_keeps_its_lines(written, either_library):
    record, first = parsed(written), "Fernhill Bakery/2026 spring menu"
    assert (record.entry.aliases, record.entry.problems) == ((first, "Two"), ())
    changed = edited(record, op="set_property", key="aliases", values=[first, "Three"])
    assert changed.data == parsed(written.replace("Two", "Three")).data


def test_an_alias_finds_its_anchor_and_no_text_becomes_a_number(either_library):
    assert parsed("tags: &id001\n- 007\n- no\naliases: *id001\n").entry.aliases == ("007", "no")
    [problem] = parsed(f"aliases: {'[' * 400}\n").entry.problems
    assert problem.line == 5


def test_only_files_that_claim_to_be_records_are_judged():
    assert parse_record("a.md", b"---\ntitle: [\n---\nengagements: client\n") is None
    assert parse_record("a.md", b"") is None
    assert "closes" in parse_record("a.md", HEAD.encode()).entry.problems[0].cause


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encodings_are_read_but_not_written(encoding):
    record = parse_record("a.md", f"{HEAD}---\n".encode(encoding))
    assert record.entry.name == "Café Öst"
    assert record.unwritable().code == "encoding"


def test_headings_in_fences_and_deeper_ones_start_no_section():
    record = parsed(body="# T\nloose\n## One ##\n````\n```\n## no\n````\n### sub\n# Top\n##  C#\n")
    assert [(each["title"], each["text"]) for each in sections(record)] == [
        ("", "loose\n# Top"),
        ("One", "````\n```\n## no\n````\n### sub"),
        ("C#", ""),
    ]


def test_a_list_keeps_its_style_and_its_comments():
    values = {"op": "set_property", "key": "aliases", "values": ["b", "c"]}
    block = edited(parsed("aliases: # x\n    - a\n    # why\n    - 'b' # y\n# z\n"), **values)
    assert block.data == parsed("aliases: # x\n    # why\n    - 'b' # y\n    - c\n# z\n").data
    assert edited(parsed("aliases: [a]  # x\n"), **values).data == parsed("aliases: [b, c]  # x\n").data


@pytest.mark.parametrize(
    "op",
    [
        {"op": "append_to_section", "text": "a\n## Contacts"},
        {"op": "append_to_section", "text": "a\r# Title"},
        {"op": "append_to_section", "text": "```\nopen"},
        {"op": "append_to_section", "text": "\x1b[2J"},
        {"op": "remove_line", "match": "~~~ sh"},
        {"op": "remove_line", "match": "x"},
        {"op": "remove_line", "match": "absent"},
        {"op": "replace_section", "section": "Absent", "body": "a"},
        {"op": "replace_section", "section": "change LOG", "body": ""},
        {"op": "set_property", "key": "id", "value": "cd"},
        {"op": "set_property", "key": "name", "value": "a\nid: cd"},
        {"op": "set_property", "key": "status", "value": "historical"},
        {"op": ["rewrite"]},
    ],
)
def test_edits_that_would_damage_the_record_are_refused(op):
    with pytest.raises(NotebookError) as refused:
        edited(parsed(body="## Notes\n~~~ sh\nx1\nx2\n~~~\n## Change log\n"), **{"section": "Notes", **op})
    assert refused.value.code == "invalid_op"


values = st.text("ab1 é山,:#[]{}'\"\\&*!|>%@`~-./", min_size=1, max_size=8).map(str.strip).filter(bool)
prose = st.lists(
    st.sampled_from(["- é", "", "  x  ", "### s", "a\x0cb", "---", "```\n## f\n```"]), max_size=4
)


@given(
    values, st.lists(values, unique=True, max_size=4), st.sampled_from(["", "aliases:\n - z\n", "aliases:\n"])
)
def test_written_properties_read_back_here_and_in_a_real_yaml_parser(name, aliases, before):
    record = edited(parsed(before), op="set_property", key="name", value=name)
    record = edited(record, op="set_property", key="aliases", values=aliases)
    theirs = yaml.safe_load("\n".join(record.lines[1:-1]))
    assert (
        (record.entry.name, list(record.entry.aliases))
        == (theirs["name"], theirs["aliases"])
        == (name, aliases)
    )


@given(st.lists(values, unique=True, max_size=4), st.booleans(), st.booleans())
def test_what_a_real_yaml_library_writes_is_read(aliases, flow, unicode):
    written = yaml.safe_dump(
        {"aliases": aliases}, default_flow_style=None if flow else False, allow_unicode=unicode, width=8
    )
    assert list(parsed(written).entry.aliases) == list(dict.fromkeys(aliases))


@given(prose, prose, prose, st.sampled_from(["\n", "\r\n", "\r"]), st.booleans(), st.booleans())
def test_an_append_adds_its_line_and_changes_no_other_byte(before, inside, after, newline, mark, final):
    lines = [HEAD + "tags: {a: b}\n---", *before, "##   cONTACTS ", *inside, "## Other", *after, "end"]
    text = ("\n".join(lines) + "\n" * final).replace("\n", newline)
    data = codecs.BOM_UTF8 * mark + text.encode()
    record = edited(parse_record("a.md", data), op="append_to_section", section="Contacts", text="- new")
    assert record.data.replace(f"- new{newline}".encode(), b"") == data
    assert sections(record, ["contacts"])[0]["text"].endswith("- new")


@given(st.lists(st.sampled_from([*"\n:-[]'\"#, \\", "---", "aliases", "name", "\\ud800", "|"]), max_size=14))
def test_no_front_matter_crashes_the_reader(pieces):
    record = parsed("".join(pieces) + "\n")
    assert all(1 <= problem.line <= len(record.lines) for problem in record.entry.problems)


@given(st.lists(st.text("ab\n", max_size=30), max_size=5), st.integers(1, 20))
def test_pages_hold_every_character_once(texts, size):
    whole = [{"title": number, "text": text} for number, text in enumerate(texts)]
    seen, offset = {}, 0
    while offset is not None:
        shown, offset = page(whole, offset, size)
        assert sum(len(each["text"]) for each in shown) <= size
        for each in shown:
            seen[each["title"]] = seen.get(each["title"], "") + each["text"]
    assert list(seen.values()) == texts
