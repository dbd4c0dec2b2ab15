"""`upheld report --check`: do the pages still follow from the runs, and the runs from the code?"""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..console import note
from ..errors import InputError
from ..runs import Row, Run
from ..suites import entry_of
from ..suites.entry import Remaking
from .markers import Marker
from .pages import shown, wanted
from .project import Project
from .rerun import corpus_files


def find_drift(project: Path) -> list[str]:
    """One line for each disagreement."""
    opened = Project(project)
    drift = []
    for folder in opened.run_folders():
        try:
            drift += run_drift(opened, opened.run(folder))
        except InputError as error:
            drift.append(str(error))
    for marker in opened.markers:
        try:
            drift += _page_drift(opened, marker)
        except InputError as error:
            drift.append(f"table {marker.text}: {error}")
    return drift


def run_drift(project: Project, run: Run) -> list[str]:
    entry = entry_of(run.manifest.suite)
    if damage := run.damage():
        return damage
    if entry.rederive:
        return _differences(run, run.rows, entry.rederive(run), "its transcripts")
    return _remade_drift(project, run, entry.remaking) if entry.remaking else []


def _remade_drift(project: Project, run: Run, remaking: Remaking) -> list[str]:
    if (files := corpus_files(project, run)) is None:
        note(f"{run.folder}: only its digests were checked, since its cases are not a file in this project")
        return []
    if changed := [each.name for each in remaking.digests(run, files) if each not in run.manifest.corpora]:
        return [f"{files[name]}: changed since {run.folder} was made" for name in changed]
    systems = remaking.systems(run)
    with tempfile.TemporaryDirectory() as scratch:
        fresh = remaking.run(run, files, systems, Path(scratch)).rows if systems else []
    remade = {row["system"] for row in fresh}
    if skipped := [name for name in run.select()["system"].unique() if name not in remade]:
        note(f"{run.folder}: not run again, for want of a model or a module: {', '.join(skipped)}")
    code = "matcher" if run.manifest.suite == "match" else "code"
    return _differences(run, [row for row in run.rows if row["system"] in remade], fresh, f"today's {code}")


def _differences(run: Run, stored: Sequence[Row], fresh: Sequence[Row], source: str) -> list[str]:
    """In the columns that the run has: a later version may have added others."""

    def by_case(rows: Sequence[Row]) -> dict[tuple[str, ...], list[object]]:
        return {
            (row["case_id"], row["system"], row["corpus"], row.get("board", "")): list(
                map(row.get, run.columns)
            )
            for row in rows
        }

    then, now = by_case(stored), by_case(fresh)
    if not (changed := sorted(key for key in then.keys() | now.keys() if then.get(key) != now.get(key))):
        return []
    case, system, *_ = changed[0]
    return [f"{run.folder}: {len(changed)} rows differ from {source}, such as {case} ({system})"]


def _page_drift(project: Project, marker: Marker) -> Iterator[str]:
    lines, figure = wanted(project, marker)
    if lines != shown(project, marker):
        yield f"table {marker.text}: {marker.page} does not show what the evidence gives"
    if figure and not figure.is_current:
        yield f"figure {figure.path}: does not show what the evidence gives"
