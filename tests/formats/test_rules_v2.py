"""Today's code opens version 2 of a profile's rules. The sample is frozen."""

import json
import shutil

from formats.kinds import SAMPLES
from upheld.corrections.store import Store


def test_the_limits_are_read_and_the_file_is_version_1_again_without_them(tmp_path):
    store = Store(shutil.copytree(SAMPLES / "v2/store", tmp_path / "store"), "default")
    guard, check = store.rulebook.read().rules
    assert (guard.matches[0].only_if, check.checks[0].code_only) == ("WIP", True)
    for rule, version in ((guard, 2), (check, 1)):
        store.remove(rule.id)
        assert json.loads(store.rulebook.path.read_bytes())["v"] == version
