"""Reading a labelled suite's cases."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ...corpus import named_files, read_json_lines
from ...corpus.spelling import check_calls, check_fields
from ...errors import InputError, describe
from ...runs import CorpusDigest, rows_digest
from .suite import Case, Suite

SUFFIXES = (".jsonl", ".ndjson")


def read_cases(
    suite: Suite[Any], paths: Sequence[Path], encoding: str | None = None
) -> dict[str, list[Case]]:
    """By the corpus's name."""
    return read_named(suite, named_files(paths, SUFFIXES), encoding)


def read_named(
    suite: Suite[Any], files: Mapping[str, Path], encoding: str | None = None
) -> dict[str, list[Case]]:
    return {name: parse_cases(suite, read_json_lines(path, encoding), path) for name, path in files.items()}


def parse_cases(suite: Suite[Any], records: Iterable[tuple[int, dict[str, Any]]], path: Path) -> list[Case]:
    cases: list[Case] = []
    lines: dict[str, int] = {}
    for number, fields in records:
        try:
            check_fields(fields, suite.case.model_fields)
            check_calls(fields)
            cases.append(suite.case.model_validate(fields))
        except ValueError as error:
            cause = describe(error) if isinstance(error, ValidationError) else str(error)
            raise InputError(cause, path, number) from None
        if (first := lines.setdefault(cases[-1].id, number)) != number:
            raise InputError(f"the id {cases[-1].id} is already used on line {first}", path, number)
    if not cases:
        raise InputError("holds no case", path)
    return cases


def corpus_digest(name: str, cases: Sequence[Case]) -> CorpusDigest:
    rows = [each.model_dump(mode="json", exclude_defaults=True, exclude={*each.extras}) for each in cases]
    return CorpusDigest(name=name, digest=rows_digest(rows), cases=len(cases))
