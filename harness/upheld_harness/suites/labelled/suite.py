"""What a job says about its cases."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from ...runs import Row


class Case(BaseModel):
    """One line of a corpus. A suite adds the fields that its systems read."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, extra="allow")

    id: str = Field(min_length=1)
    expect: str | None = None
    kind: str | None = None

    @property
    def extras(self) -> dict[str, object]:
        """The corpus's own columns. They are kept in the run, and never reach a system."""
        return self.model_extra or {}

    def text(self) -> str:
        """The case for a person to read."""
        return self.model_dump_json(exclude={"id", "expect", "kind", *self.extras})


class Verdict(NamedTuple):
    observed: str
    reason: str


class Measure(NamedTuple):
    """A rate: of the rows that it is `among`, those that it `counts`."""

    title: str
    counts: Callable[[Row], bool]
    among: Callable[[Row], bool]


_Case = TypeVar("_Case", bound=Case)


@dataclass(frozen=True)
class Suite(Generic[_Case]):
    name: str
    case: type[_Case]
    systems: Mapping[str, Callable[[_Case], Verdict]]
    """`upheld` is the plugin, and the default. A system is given the case without `expect` and `kind`."""
    measures: Mapping[str, Measure]
    """By their names in JSON. Every suite also reports `accuracy`."""
    facts: Callable[[str, _Case], Mapping[str, object]] = lambda system, case: {}
    """Further columns for the row of a system that has judged a case."""


def flag_measures(clean: str, false_alarms: str) -> dict[str, Measure]:
    """For a suite in which the label `clean` means that the plugin should keep quiet."""

    def flagged(row: Row) -> bool:
        return bool(row["observed"] != clean)

    def due(row: Row) -> bool:
        return bool(row["expected"] != clean)

    return {
        "precision": Measure("Precision", due, flagged),
        "recall": Measure("Recall", flagged, due),
        "false_alarm_rate": Measure(false_alarms, flagged, lambda row: not due(row)),
    }
