"""Today's code opens version 2 of a profile's rules. The sample is frozen."""

import json
import shutil

import pytest

from formats.kinds import SAMPLES
from upheld.corrections.store import Store


def test_the_limits_are_read_and_the_file_is_version_1_again_without_them(tmp_path):
    store = Store(shutil.copytree(SAMPLES / "v2/store", tmp_path / "store"), "default")
    guard, check = store.rulebook.read().rules
    assert (guard.matches[0].only_if, check.checks[0].code_only) == ("WIP", True)
    for rule, version in ((guard, 2), (check, 1)):
        store.remove(rule.id)
        assert json.loads(store.rulebook.path.read_bytes())["v"] == version


@pytest.mark.parametrize("kept", ["r1", "r2", "r3"])
def test_a_new_act_or_a_models_examples_alone_need_version_2(tmp_path, kept):
    store = Store(shutil.copytree(SAMPLES / "v2/store", tmp_path / "store"), "acts")
    lease, create, proved = rules = store.rulebook.read().rules
    assert (lease.matches[0].act, create.matches[0].act) == ("force-with-lease", "create")
    assert (proved.stops, proved.spares) == (("make wipe",), ("make test",))
    for rule in rules:
        if rule.id != kept:
            store.remove(rule.id)
    assert json.loads(store.rulebook.path.read_bytes())["v"] == 2
