"""Running the benchmarks, and their results as a table."""

import os
import platform
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from ..console import note, table
from ..errors import InputError
from .measure import Measurement

BENCHMARKS = (
    "matcher",
    "guards",
    "claims",
    "clients",
    "backtest",
    "transcripts",
    "dashboard",
    "activity",
    "overhead",
    "worker",
    "scoring",
)


class _Result(BaseModel):
    name: str
    value: float
    unit: str
    target: str
    met: bool
    detail: str

    @property
    def measured(self) -> str:
        """Three significant digits, and no exponent for the thousands."""
        return f"{float(f'{self.value:.3g}'):,g} {self.unit}"


class Results(BaseModel):
    schema_version: Literal[1] = 1
    machine: str
    scale: float
    measurements: list[_Result]


def run_benchmarks(
    names: Sequence[str], scale: float, hosts: Sequence[Path] = (), transcripts: Sequence[Path] = ()
) -> Results:
    if unknown := [name for name in names if name not in BENCHMARKS]:
        raise InputError(f"no benchmark named {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    measurements: list[Measurement] = []
    for name in names or BENCHMARKS:
        note(f"Measuring the {name}")
        measure = import_module(f".{name}", __package__).measure
        paths = {"worker": hosts, "transcripts": transcripts}
        measurements += measure(scale, paths[name]) if name in paths else measure(scale)
    machine = (
        f"{os.cpu_count()} {platform.machine()} cores, {platform.system()}, Python"
        f" {platform.python_version()}"
    )
    return Results(
        machine=machine, scale=scale, measurements=[_Result(**each._asdict()) for each in measurements]
    )


def results_table(results: Results) -> str:
    lines = [
        [each.name, each.measured, each.target, "yes" if each.met else "no", each.detail]
        for each in results.measurements
    ]
    scaled = (
        "" if results.scale == 1 else f" Inputs were {results.scale:g} times the size that the targets name."
    )
    return f"{table(['What', 'Measured', 'Target', 'Met', 'Detail'], lines)}\n\nOn {results.machine}.{scaled}"
