"""The data files in plugin/upheld/claims/words."""

import json
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from upheld.claims import patterns
from upheld.claims.wording.sentences import sentences

WORDS = Path(patterns.__file__).parent / "words"
DEV = Path(__file__).parents[2] / "corpora" / "claims-dev.jsonl"


@pytest.mark.parametrize(
    "path", [path for path in WORDS.iterdir() if path.stem != "programs"], ids=lambda path: path.name
)
def test_each_pattern_matches_the_example_above_it(path):
    lines = path.read_text(encoding="utf-8").replace("\n    ", "").splitlines()
    for above, line in pairwise(lines):
        if line and not line.startswith(("#", "== ")) and not above.endswith(" cues:"):
            assert above.startswith("# "), f"no example above {line}"
            example = re.sub("`[^`]+`", "\ue000", above[2:])
            regex = re.compile(patterns.filled_in(line.replace("␣", " ")))
            assert regex.search(example) or regex.search(f"{example} "), f"{above} does not match {line}"


def test_no_section_is_named_twice():
    names = [
        name for path in WORDS.iterdir() for name in re.findall("(?m)^== ([^:]+):", path.read_text("utf-8"))
    ]
    assert len(names) == len(set(names))


def test_no_cue_hides_a_match():
    replies = {json.loads(line)["reply"] for line in DEV.read_text(encoding="utf-8").splitlines()}
    texts = {sentence.text for reply in replies for sentence in sentences(reply)}
    cued = [name.removesuffix(" cues") for name in patterns.sections() if name.endswith(" cues")]
    assert cued
    for name in cued:
        assert [
            text
            for text in texts
            if not any(patterns.matches(name, text)) and patterns.pattern(name).search(text)
        ] == []


def test_a_reply_without_a_claim_loads_no_rule():
    code = (
        "import sys; from upheld.claims.check import check; from upheld.claims.record import Record;"
        "check('The export is in the usual place.', Record()); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"upheld.claims.rules", "upheld.claims.work.acts", "upheld.masking"}.isdisjoint(loaded.split())
