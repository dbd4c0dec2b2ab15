"""Running a suite's systems over corpora, one row for each case and system."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import Any

import pyarrow as pa

from ...console import progress
from ...errors import InputError
from ...runs import Row, Run, write_run
from ...runs.rows import own_columns
from .. import suite_names
from ..functions import BREAKDOWNS, Function, import_names, load_function
from .cases import corpus_digest
from .suite import Case, Suite, Verdict

SUITES = ("guards", "claims", "clients")
"""Those that have bundled corpora."""

COLUMNS = (pa.field("scored", pa.bool_(), nullable=False), pa.field("text", pa.string()))
_TEXT_LIMIT = 4000


def load_suite(name: str) -> Suite[Any]:
    module = import_module(f"upheld_harness.suites.{name}") if name in suite_names() else None
    if not isinstance(suite := getattr(module, "SUITE", None), Suite):
        raise InputError(f"{name} is not a suite of labelled cases, such as {', '.join(SUITES)}")
    return suite


def load_system(suite: Suite[Any], name: str, function: Function | None = None) -> Callable[[Any], Verdict]:
    """A user's function is given the case as a dictionary, and returns a label or a label and a reason."""
    if function is None and name in suite.systems:
        return suite.systems[name]
    if function is None and ":" not in name:
        raise InputError(f"unknown system {name}; choose {', '.join(suite.systems)} or module:callable")
    own = function or load_function(name)

    def system(case: Case) -> Verdict:
        with redirect_stdout(sys.stderr):  # Its prints must not end up inside `--json`.
            returned = own(case.model_dump(mode="json", exclude={"expect", "kind", *case.extras}))
        label, reason = returned if isinstance(returned, tuple) else (returned, "")
        if not isinstance(label, str):
            raise ValueError(f"returned a {type(label).__name__}; expected a label")
        return Verdict(label, str(reason).encode(errors="replace").decode())

    return system


def run_suite(
    suite: Suite[Any],
    corpora: dict[str, list[Case]],
    systems: Sequence[str],
    folder: Path,
    *,
    functions: Mapping[str, Function] | None = None,
    sources: Mapping[str, Path] | None = None,
    encoding: str | None = None,
    only_columns: Sequence[str] | None = None,
    model: str | None = None,
    records: Mapping[str, str] | None = None,
) -> Run:
    """`functions` are those of `systems` that were given as functions, and `sources` the corpora's files.

    With `only_columns`, the run holds no text of the corpora, and only these of their own columns.
    """
    functions = functions or {}
    loaded = {name: load_system(suite, name, functions.get(name)) for name in systems}
    rows, extras = [], []
    with progress(suite.name.title(), len(systems) * sum(map(len, corpora.values()))) as advance:
        for corpus, cases in corpora.items():
            for name, system in loaded.items():
                for case in cases:
                    row, own = _row(system, case), case.extras
                    if only_columns is not None:
                        row |= {"text": None, "reason": None}
                        own = {key: own[key] for key in only_columns if key in own}
                    has_facts = row["status"] == "ok" and name not in functions
                    rows.append({"suite": suite.name, "corpus": corpus, "system": name} | row)
                    extras.append({**own, **(suite.facts(name, case) if has_facts else {})})
                    advance()
    settings: dict[str, Any] = {"systems": list(systems)}
    settings |= {"functions": import_names(functions)} if functions else {}
    settings |= {"encoding": encoding} if encoding else {}
    settings |= {"only_columns": list(only_columns)} if only_columns is not None else {}
    settings |= {"model": model} if model else {}
    return write_run(
        folder,
        suite.name,
        rows,
        columns=[*COLUMNS, *own_columns(rows, extras, COLUMNS)],
        corpora=[corpus_digest(name, cases) for name, cases in corpora.items()],
        settings=settings,
        sources=sources,
        records=records,
    )


def _row(system: Callable[[Any], Verdict], case: Case) -> Row:
    row = {
        "case_id": case.id,
        "kind": case.kind,
        "expected": case.expect,
        "scored": case.expect is not None,
        "text": case.text()[:_TEXT_LIMIT],
    }
    try:
        verdict = system(case.model_copy(update=dict.fromkeys(["expect", "kind", *case.extras])))
    except BREAKDOWNS as error:  # A broken system is not a wrong answer, and must not cost the other rows.
        return row | {"status": "error", "reason": f"{type(error).__name__}: {error}"}
    return row | {"status": "ok", **verdict._asdict()}
