import json
import subprocess
import sys
from pathlib import Path

from upheld.claims import deeds, passes
from upheld.claims.pattern import Cued
from upheld.claims.prose import sentences

DEV = Path(__file__).parents[2] / "corpora" / "claims-dev.jsonl"


def test_no_cue_hides_a_match():
    replies = {json.loads(line)["reply"] for line in DEV.read_text(encoding="utf-8").splitlines()}
    texts = {sentence.text for reply in replies for sentence in sentences(reply)}
    cued = [each for module in (deeds, passes) for each in vars(module).values() if isinstance(each, Cued)]
    assert cued
    for each in cued:
        assert [text for text in texts if not each.may_match(text) and each.pattern.search(text)] == []


def test_a_reply_without_a_claim_loads_no_rule():
    code = (
        "import sys; from upheld.claims.check import check; from upheld.claims.record import Record;"
        "check('The export is in the usual place.', Record()); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {"upheld.claims.rules", "upheld.claims.acts", "upheld.masking"}.isdisjoint(loaded.split())
