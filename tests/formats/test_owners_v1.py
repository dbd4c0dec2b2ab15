"""Today's code opens version 1 of the owners' tokens and of an export. The samples are frozen."""

import shutil

from formats.kinds import SAMPLES
from upheld.corrections.store import Store
from upheld.host.commands import export_file
from upheld.rulings import Board
from upheld.storage.owners import BoardOwners, ProfileOwners


def test_the_tokens_tie_the_data_to_its_owners(tmp_path):
    root = shutil.copytree(SAMPLES / "v1/owners", tmp_path / "hermes")
    store = root / "plugin-data/upheld"
    (root / "profiles/coder").rename(root / "profiles/builder")
    assert BoardOwners(store, root).settle() == ProfileOwners(store, root).settle() == {}
    assert [rule.id for rule in Store(store, "builder").rulebook.read().rules] == ["r1", "r100001"]
    assert [ruling.id for ruling in Board(store, "acme").log.read().active] == ["P-1", "P-100001"]
    assert [each.name for each in ProfileOwners(store, root).unowned()] == ["gone"]


def test_an_export_opens_whole():
    contents = export_file.read(SAMPLES / "v1/export.json")
    assert {log.board: log.rulings.active[0].ruling for log in contents.logs} == {
        "_all": "Parquet.",
        "acme": "8443.",
    }
    assert {name: rules[0].rung for name, rules in contents.rules.items()} == {
        "_all": "reminder",
        "coder": "guard",
    }
