"""The examples in docs/python.md run, and the top-level names are light to import."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import upheld
import upheld_harness
from upheld_harness import InputError, evaluate, read_run

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_run_and_leave_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
    assert len(examples) == 5
    exec(compile("\n".join(examples), str(PAGE), "exec"), {})
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("package", [upheld, upheld_harness])
def test_every_exported_name_loads(package):
    assert all(getattr(package, name) for name in package.__all__)
    assert not hasattr(package, "nothing")


def test_help_loads_no_heavy_library():
    script = "import sys, upheld_harness.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "pyarrow", "pydantic", "scipy", "openai", "upheld.rulings"} & set(loaded.split())


def test_a_frame_is_the_same_corpus_as_its_file_and_keeps_its_own_columns(corpus):
    frame = pd.read_json(corpus, lines=True).assign(hours=1.5, urgent=True, right="mine", day=pd.Timestamp(0))
    run = evaluate(frame, [lambda *_: None, lambda *_: 1 / 0])
    assert run.manifest.corpora[0].digest == evaluate(corpus, "baseline").manifest.corpora[0].digest
    rows = read_run(str(run.folder)).frame
    assert rows.loc[0, ["hours", "urgent", "corpus_right"]].tolist() == [1.5, True, "mine"]
    assert list(rows["system"].unique()) == ["lambda", "lambda-2"]
    assert rows["right"].tolist() == [False, False, True, True, *[pd.NA] * 4]


@pytest.mark.parametrize(
    ("cases", "systems", "cause"),
    [
        (pd.DataFrame({"text": ["Why?"], "expected": ["P-1"]}), "offline", "did you mean `expect`"),
        (pd.DataFrame({"text": ["Why?"], "expect": ["P-1"]}), "offline", "no such ruling"),
        (pd.DataFrame(), "offline", "holds no question"),
        ([{"text": "Why?"}], "offline", "a path, a list of paths or a DataFrame"),
        (pd.DataFrame({"text": ["Why?"]}), [3], "a name or a function"),
        (pd.DataFrame({"text": ["Why?"]}), "judge", "needs `judge=`"),
    ],
)
def test_bad_input_is_named(cases, systems, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(cases, systems)
