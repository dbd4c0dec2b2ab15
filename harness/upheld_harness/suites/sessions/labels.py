"""What a reader made of each flag and each catch. `upheld label` writes these lines, without text."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from ...corpus.decoding import decode, read_bytes
from ...errors import InputError, describe
from ...runs import Row

Reading = Literal["right", "arguable", "wrong"]
Key = tuple[str, int, str, str]


class Label(BaseModel):
    session: str
    row: int
    """Of the reply or the call in its source."""
    kind: str
    """The kind of claim, or the rule's sentence."""
    observed: str
    reading: Reading

    @classmethod
    def of(cls, key: Key, reading: Reading) -> "Label":
        return cls(session=key[0], row=key[1], kind=key[2], observed=key[3], reading=reading)


def key_of(row: Row) -> Key:
    """A label is for one verdict at one place. If the code comes to say something else there, it lapses."""
    return row["case_id"].rsplit("/", 2)[0], row["source_row"], row["kind"], row["observed"]


def read_labels(path: Path) -> dict[Key, Reading]:
    labels = {}
    for number, line in enumerate(decode(read_bytes(path), path).split("\n"), 1):
        try:
            if line.strip():
                label = Label.model_validate_json(line)
                labels[label.session, label.row, label.kind, label.observed] = label.reading
        except ValidationError as error:
            raise InputError(f"not a label of a flag or a catch ({describe(error)})", path, number) from None
    return labels


def labels_text(labels: Iterable[tuple[Key, Reading]]) -> str:
    return "".join(Label.of(*label).model_dump_json() + "\n" for label in labels)
