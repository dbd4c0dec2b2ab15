"""Which attempts of an earlier run still stand."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import JsonValue

from ...console import note
from ...runs import read_run
from ...runs.manifest import plugin_digest
from .format import Scenario
from .rows import is_provider_fault

# These choose the attempts, and change nothing in any one of them.
_SELECTING = ("modes", "repeats")


def passed_before(
    folder: Path, scenarios: Sequence[Scenario], settings: Mapping[str, JsonValue], hosts: str | None
) -> set[str]:
    """The transcripts in which every step passed, with the same plugin, hosts, settings and scenario."""
    if not (folder / "manifest.json").exists():
        return set()
    run = read_run(folder)
    earlier = run.manifest
    names = {*settings, *earlier.settings}.difference(_SELECTING)
    changed = [name for name in sorted(names) if earlier.settings.get(name) != settings.get(name)]
    changed += ["the plugin"] * (earlier.plugin_digest != plugin_digest())
    changed += ["the hosts"] * (earlier.hermes_version != hosts)
    changed += ["its files"] * bool(run.damage())
    if earlier.suite != "scenario" or changed:
        note(f"Nothing of the earlier run is kept. Changed: {', '.join(changed)}.")
        return set()
    current = {(scenario.name, scenario.digest) for scenario in scenarios}
    unchanged = {corpus.name for corpus in earlier.corpora if (corpus.name, corpus.digest) in current}
    unfinished = {
        row["transcript"]
        for row in run.rows
        if row["status"] == "error" or row["passed"] is False or is_provider_fault(row)
    }
    return {row["transcript"] for row in run.rows if row["corpus"] in unchanged} - unfinished
