"""No format ships, or changes its version, without a frozen sample. See docs/faults.md."""

import re
from pathlib import Path

import upheld
from formats.kinds import KINDS, SAMPLES
from test_publication import leaks, text_of
from upheld_harness.runs import read_run
from upheld_harness.runs.manifest import SCHEMA_VERSION
from upheld_harness.suites import suite_names

PLUGIN = Path(upheld.__file__).parent
SOURCES = {
    ".".join(path.relative_to(PLUGIN).with_suffix("").parts): path.read_text(encoding="utf-8")
    for path in PLUGIN.rglob("*.py")
}
# `_THEIR_FORMAT` is that of another plugin, which is only read.
VERSION = re.compile(r"^(?!_THEIR)(\w*(?:FORMAT|VERSION)) = (\d+)$", re.MULTILINE)
VERSIONS = {
    f"{module}:{name}": int(n) for module, text in SOURCES.items() for name, n in VERSION.findall(text)
}


def test_each_format_of_the_plugin_is_listed():
    assert VERSIONS.keys() == KINDS.keys()
    unnamed = re.compile(r"\b(?:Document|Journal|Chain)\(.*, (?:version=)?\d+[,)]")
    assert [module for module, text in SOURCES.items() if unnamed.search(text)] == []


def test_each_kind_of_file_has_a_sample_of_its_current_version():
    wanted = [f"v{VERSIONS[name]}/**/{pattern}" for name, each in KINDS.items() for pattern in each]
    assert [pattern for pattern in wanted if not any(SAMPLES.glob(pattern))] == []


def test_each_suite_has_a_sample_run_of_the_current_version():
    frozen = {read_run(folder).manifest.suite for folder in SAMPLES.glob(f"v{SCHEMA_VERSION}/runs/*")}
    assert frozen == set(suite_names())


def test_the_samples_are_small_and_name_no_machine():
    files = [path for path in SAMPLES.glob("v*/**/*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 200_000
    assert {path.name: found for path in files if (found := leaks(text_of(path)))} == {}
