"""`upheld report --check`: do the pages still follow from the evidence, and the evidence from the code?"""

import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from ..corpus import read_corpora
from ..errors import InputError
from ..runs import Row, Run
from ..suites.scenario import rederive
from .evidence import Evidence
from .figure import FIGURE
from .pages import README, figure_is_current, marked_tables, read_page, wanted_pages
from .rerun import corpus_file, rerun
from .tables import TABLES

_IN_README = ("heldout", "guards", "claims", "clients", "scenarios", "faults")


def find_drift(project: Path) -> list[str]:
    """One line for each disagreement, naming the tables that it affects."""
    evidence = Evidence(project)
    drift = []
    for name in sorted({*evidence.names(), *(run for table in TABLES.values() for run in table.runs)}):
        tables = ", ".join(table for table in TABLES if name in TABLES[table].runs) or "(none)"
        try:
            causes = _run_drift(project, evidence.run(name))
        except InputError as error:
            causes = [str(error)]
        drift += [f"table {tables}: {cause}" for cause in causes]
    try:
        drift += _page_drift(project, evidence)
    except InputError as error:
        drift.append(f"the tables cannot be built: {error}")
    return drift


def _run_drift(project: Path, run: Run) -> list[str]:
    if damage := run.damage():
        return damage
    if run.manifest.suite == "scenario":
        return _differences(run, rederive(run), "its transcripts")
    for corpus in run.manifest.corpora if run.manifest.suite == "match" else ():
        file = corpus_file(project, corpus.name)
        if file.exists() and read_corpora([file])[0].digest != corpus:
            return [f"{file}: changed since {run.folder} was made"]
    with tempfile.TemporaryDirectory() as scratch:
        fresh = rerun(project, run, Path(scratch))
    code = "matcher" if run.manifest.suite == "match" else "code and corpora"
    return _differences(run, fresh.rows, f"today's {code}") if fresh else []


def _differences(run: Run, fresh: Sequence[Row], source: str) -> list[str]:
    def by_case(rows: Sequence[Row]) -> dict[tuple[str, ...], Row]:
        return {(row["case_id"], row["system"], row["corpus"], row.get("board", "")): row for row in rows}

    stored, now = by_case(run.rows), by_case(fresh)
    changed = sorted(key for key in stored.keys() | now.keys() if stored.get(key) != now.get(key))
    if not changed:
        return []
    return [
        f"{run.folder}: {len(changed)} rows differ from {source}, such as {changed[0][0]} ({changed[0][1]})"
    ]


def _page_drift(project: Path, evidence: Evidence) -> Iterator[str]:
    for path, wanted in wanted_pages(project, cache(lambda name: TABLES[name].render(evidence))).items():
        text = read_page(path)
        found, right = marked_tables(text, path), marked_tables(wanted, path)
        wrong = [name for name in right if found.get(name) != right[name]]
        yield from (f"table {name}: {path} does not show what the evidence gives" for name in wrong)
        if path == project / README:
            yield from (f"table {name}: missing from {path}" for name in _IN_README if name not in found)
        if text != wanted and not wrong:
            yield f"{path}: differs from what `upheld report` writes"
    if not figure_is_current(project, evidence):
        yield f"figure {project / FIGURE}: does not show what the evidence gives"
