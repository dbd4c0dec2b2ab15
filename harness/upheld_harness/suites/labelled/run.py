"""Running a suite's systems over corpora, one row for each case and system."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import pyarrow as pa
from pydantic import ValidationError

from ...console import progress
from ...corpus import named_files, read_json_lines
from ...errors import InputError, describe
from ...runs import CorpusDigest, Row, Run, rows_digest, write_run
from .suite import Case, Suite, Verdict

SUITES = ("guards", "claims", "clients")

_COLUMNS = (pa.field("scored", pa.bool_(), nullable=False), pa.field("text", pa.string()))
_TEXT_LIMIT = 4000


def load_suite(name: str) -> Suite[Any]:
    suite: Suite[Any] = import_module(f"upheld_harness.suites.{name}").SUITE
    return suite


def read_cases(suite: Suite[Any], paths: Sequence[Path]) -> dict[str, list[Case]]:
    """By the corpus's name."""
    return {name: _read(suite, path) for name, path in named_files(paths, (".jsonl",)).items()}


def _read(suite: Suite[Any], path: Path) -> list[Case]:
    cases: list[Case] = []
    lines: dict[str, int] = {}
    for number, fields in read_json_lines(path):
        try:
            cases.append(suite.case.model_validate(fields))
        except ValidationError as error:
            raise InputError(describe(error), path, number) from None
        if (first := lines.setdefault(cases[-1].id, number)) != number:
            raise InputError(f"the id {cases[-1].id} is already used on line {first}", path, number)
    if not cases:
        raise InputError("holds no case", path)
    return cases


def corpus_digest(name: str, cases: Sequence[Case]) -> CorpusDigest:
    rows = [case.model_dump(mode="json", exclude_defaults=True) for case in cases]
    return CorpusDigest(name=name, digest=rows_digest(rows), cases=len(cases))


def run_suite(suite: Suite[Any], corpora: dict[str, list[Case]], systems: Sequence[str], folder: Path) -> Run:
    rows = []
    with progress(suite.name.title(), len(systems) * sum(map(len, corpora.values()))) as advance:
        for corpus, cases in corpora.items():
            for system in systems:
                for case in cases:
                    names = {"suite": suite.name, "corpus": corpus, "system": system}
                    rows.append(names | _row(suite.systems[system], case))
                    advance()
    digests = [corpus_digest(name, cases) for name, cases in corpora.items()]
    settings: dict[str, Any] = {"systems": list(systems)}
    return write_run(folder, suite.name, rows, columns=_COLUMNS, corpora=digests, settings=settings)


def _row(system: Callable[[Any], Verdict], case: Case) -> Row:
    row = {
        "case_id": case.id,
        "kind": case.kind,
        "expected": case.expect,
        "scored": case.expect is not None,
        "text": case.text()[:_TEXT_LIMIT],
    }
    try:
        verdict = system(case.model_copy(update={"expect": None, "kind": None}))
    except Exception as error:  # A broken system is not a wrong answer, and must not cost the other rows.
        return row | {"status": "error", "reason": f"{type(error).__name__}: {error}"}
    return row | {"status": "ok", **verdict._asdict()}
