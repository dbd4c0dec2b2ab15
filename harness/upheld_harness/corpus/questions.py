"""A corpus of questions: boards of rulings, and the questions to try against them."""

import hashlib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from upheld.rulings import Ruling
from upheld.rulings.log import MAX_WORDINGS

from ..console import note
from ..errors import InputError, describe
from ..runs import CorpusDigest, rows_digest
from .decoding import decode, read_bytes
from .files import named_files
from .frames import FRAME, frame_rows, parquet_rows
from .jsonl import Fields, json_lines
from .spelling import check_fields
from .tables import FIELDS, csv_rows, table_rows
from .verdicts import read_verdicts, store_in

if TYPE_CHECKING:
    import pandas as pd

_SUFFIXES = (".jsonl", ".ndjson", ".csv", ".tsv", ".parquet")
# Named one by one, so that a new field of `Ruling` does not change the digest of every corpus.
_DIGESTED = ("id", "question", "ruling", "keys", "also", "client")


def _tidy(value: object) -> object:
    if isinstance(value, float) and value.is_integer():  # A spreadsheet's whole number.
        return str(int(value))
    if isinstance(value, str) and not value.strip():
        raise ValueError("is blank")
    return unicodedata.normalize("NFC", value).strip() if isinstance(value, str) else value


_Text = Annotated[str, BeforeValidator(_tidy)]
Wordings = Annotated[
    tuple[_Text, ...],
    Field(max_length=MAX_WORDINGS),
    BeforeValidator(lambda value: () if value is None else value),
]
"""A ruling's keys or other wordings, of which the plugin stores no more than this."""
_Optional = Annotated[_Text | None, BeforeValidator(lambda value: None if value == "" else value)]


class _Line(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)
    board: _Text = "default"
    id: _Text


class _RulingLine(_Line):
    question: _Text
    ruling: _Text
    keys: Wordings = ()
    also: Wordings = ()


class Query(_Line):
    model_config = ConfigDict(extra="allow")
    text: _Text
    expect: _Optional = None
    """The ruling that settles it, or None if none does."""
    kind: _Optional = None

    @property
    def scored(self) -> bool:
        return "expect" in self.model_fields_set

    @property
    def extras(self) -> dict[str, object]:
        """The corpus's own columns. They are kept in the run, and never reach a system."""
        return {name: value for name, value in (self.model_extra or {}).items() if name not in FIELDS}


@dataclass(frozen=True)
class Corpus:
    name: str
    boards: dict[str, list[Ruling]]
    queries: list[Query]
    path: Path | None = field(default=None, compare=False)
    encoding: str | None = field(default=None, compare=False)
    """If the user had to name it."""

    @cached_property
    def digest(self) -> CorpusDigest:
        """Of the content, so that the same corpus has one digest in every file format."""
        rows: list[dict[str, Any]] = [
            {**query.model_dump(include={*Query.model_fields}), "scored": query.scored}
            for query in self.queries
        ]
        rows += [
            {"board": board, **{name: getattr(each, name) for name in _DIGESTED}}
            for board, rulings in self.boards.items()
            for each in rulings
        ]
        return CorpusDigest(name=self.name, digest=rows_digest(rows), cases=len(self.queries))

    def sample(self, size: int) -> "Corpus":
        """The same `size` questions every time, chosen without regard to their labels."""
        drawn = sorted(self.queries, key=lambda q: hashlib.sha256(f"{q.board}/{q.id}".encode()).digest())
        chosen = {(query.board, query.id) for query in drawn[:size]}
        return replace(self, queries=[query for query in self.queries if (query.board, query.id) in chosen])


def read_corpora(paths: Sequence[Path], encoding: str | None = None) -> list[Corpus]:
    """A corpus for each file, and for each corpus file in a folder. A Hermes home gives its verdicts."""
    stores = {path: store for path in paths if (store := store_in(path))}
    files = named_files([path for path in paths if path not in stores], _SUFFIXES)
    names = (f"verdicts-{number}" if number > 1 else "verdicts" for number in count(1))
    return [
        *(read_corpus(file, name, encoding) for name, file in files.items()),
        *map(_verdicts_corpus, stores.values(), names),
    ]


def _verdicts_corpus(store: Path, name: str) -> Corpus:
    """A board for each state of a board's rulings in which a reviewed question was asked."""
    found, problems = read_verdicts(store)
    for problem in problems:
        note(problem)
    if not found:
        raise InputError(
            "holds no verdict yet; give some with `hermes precedent confirm` or `overturn`", store
        )
    boards: dict[tuple[str, tuple[Ruling, ...]], str] = {}
    queries = []
    for number, each in enumerate(found, 1):
        board = boards.setdefault((each.board, each.rulings), f"{each.board}@{len(boards) + 1}")
        label = each.label
        queries.append(
            Query(
                board=board,
                id=f"{label.task_id}:{number}",
                text=label.question,
                expect=each.expect,
                kind=label.verdict,
            )
        )
    return Corpus(name, {board: list(rulings) for (_, rulings), board in boards.items()}, queries)


def read_corpus(path: Path, name: str, encoding: str | None = None) -> Corpus:
    return replace(_corpus(_records(path, encoding), name, path), path=path, encoding=encoding)


def frame_corpus(cases: "pd.DataFrame", rulings: "pd.DataFrame | None" = None) -> Corpus:
    """`cases` holds questions and rulings, as a CSV file would, unless the rulings are given apart."""
    records = list(table_rows(frame_rows(cases), FRAME))
    if rulings is not None:
        given = table_rows(frame_rows(rulings), Path("rulings"))
        records += [(len(cases) + number, fields | {"type": "ruling"}) for number, fields in given]
    return _corpus(records, FRAME.name, FRAME)


def _records(path: Path, encoding: str | None) -> Iterator[tuple[int, Fields]]:
    data = read_bytes(path)
    if data.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
        return table_rows(parquet_rows(data, path), path)
    text = decode(data, path, encoding)
    if path.suffix.lower() in (".jsonl", ".ndjson", ".json") or text.lstrip()[:1] in ("{", ""):
        return json_lines(text, path)
    return csv_rows(text, path)


def _parse(fields: Fields) -> _RulingLine | Query:
    if "id" not in fields:
        raise ValueError("`id` is missing; each ruling and each question needs one")
    implied = "query" if "text" in fields else "ruling" if "ruling" in fields else None
    match str(fields.get("type") or implied).strip().lower():
        case "ruling":
            check_fields(fields, _RulingLine.model_fields)
            return _RulingLine.model_validate(fields)
        case "query":
            check_fields(fields, (*Query.model_fields, "type"))
            return Query.model_validate(fields)
    found = repr(fields["type"])[:60] if "type" in fields else "missing"
    raise ValueError(f'`type` must be "ruling" or "query", and is {found}')


def _corpus(records: Iterable[tuple[int, Fields]], name: str, path: Path) -> Corpus:
    boards: dict[str, list[Ruling]] = {}
    queries: list[Query] = []
    lines: dict[tuple[type, str, str], int] = {}
    for number, fields in records:
        try:
            line = _parse(fields)
        except ValueError as error:
            cause = describe(error) if isinstance(error, ValidationError) else str(error)
            raise InputError(cause, path, number) from None
        first = lines.setdefault((type(line), line.board, line.id), number)
        if first != number:
            raise InputError(f"the id {line.id} is already used on line {first}", path, number)
        rulings = boards.setdefault(line.board, [])
        if isinstance(line, Query):
            queries.append(line)
        else:
            rulings.append(Ruling(line.id, line.question, line.ruling, line.keys, line.also))
    for query in queries:
        if query.expect is not None and (_RulingLine, query.board, query.expect) not in lines:
            cause = f"expects {query.expect}, but board {query.board} has no such ruling"
            raise InputError(cause, path, lines[Query, query.board, query.id])
    if not queries:
        raise InputError("holds no question (no line of type `query`)", path)
    return Corpus(name, boards, queries)
