"""A person's answer to a worker's question, kept for the whole board."""

from dataclasses import dataclass


class RulingError(Exception):
    """A request about rulings was refused. The message says why, in words for the person."""


@dataclass(frozen=True, slots=True)
class Ruling:
    id: str
    question: str
    ruling: str
    """The answer."""
    keys: tuple[str, ...] = ()
    """Words that, all present, make this ruling a candidate. They never cause a veto."""
    also: tuple[str, ...] = ()
    """Other wordings of the question."""
    client: str | None = None
    """If set, it holds only on cards bound to this client."""
    advice_only: bool = False
    """It is shown to workers, and never stops a question."""
    never: tuple[str, ...] = ()
    """Whole reasons that a person said this ruling does not settle. It never stops one of them again."""

    def shown(self) -> dict[str, str]:
        """The fields that a model may see."""
        return {"id": self.id, "question": self.question, "ruling": self.ruling}
