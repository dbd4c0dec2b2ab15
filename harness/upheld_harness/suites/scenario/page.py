"""The summary and the transcripts of a scenario run."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from ...errors import InputError
from ...output import plots
from ...output.cases import step_anchor, verdict
from ...output.parts import Headline, Section, cases_link
from ...runs import Row, Run, grouped
from ...scoring import Rate
from .checks import Check, checks_of
from .rows import TRANSCRIPTS
from .summary import caption, summary_tables
from .transcript import StepRecord, read_transcript

_COLOURS = {"passed": plots.BLUE, "failed": plots.RED, "error": plots.AMBER, "excluded": plots.GREY}


class ShownStep(NamedTuple):
    title: str
    record: StepRecord
    row: Row | None
    checks: list[Check]

    @property
    def anchor(self) -> str | None:
        return step_anchor(self.row) if self.row else None

    @property
    def verdict(self) -> str | None:
        return verdict(self.row) if self.row else None


class ShownTranscript(NamedTuple):
    title: str
    verdict: str
    steps: list[ShownStep]
    problem: str | None = None


def sections(run: Run) -> Iterator[Section]:
    headlines = []
    for mode, rows in sorted(grouped(run.rows, "system").items(), key=lambda mode: mode[0] != "enforce"):
        passed = [row["passed"] for row in rows if row["status"] == "ok"]
        note = f"{len(rows) - len(passed):,} not scored" if len(passed) < len(rows) else ""
        headlines.append(Headline.of(f"Steps passed: {mode}", Rate(sum(passed), len(passed)), note))
    scenarios = grouped(run.rows, "corpus")
    series = {
        name: (colour, [sum(verdict(row) == name for row in rows) for rows in scenarios.values()])
        for name, colour in _COLOURS.items()
    }
    faults = [name for name in ("failed", "error") if any(series[name][1])]
    yield Section(
        "Results",
        f"Each mode is held to its own expectations. {caption(run)}",
        headlines=headlines,
        plots=[plots.bars("Checked steps of each scenario, in all modes.", "Steps", list(scenarios), series)],
        tables=summary_tables(run),
        links=[cases_link(f"See the steps marked {name}", verdict=name) for name in faults],
    )


def transcripts(run: Run) -> Iterator[ShownTranscript]:
    rows = grouped(run.rows, "transcript")
    for name in sorted(run.manifest.files):
        if PurePosixPath(name).parent.as_posix() != TRANSCRIPTS:
            continue
        try:
            transcript = read_transcript(run.folder / name)
        except InputError:  # Its words hold the run's path, which a page to be shared should not.
            yield ShownTranscript(name, "error", [], "This transcript is missing or cannot be read.")
            continue
        by_step = {row["kind"]: row for row in rows.get(name, [])}
        steps = []
        for number, step in enumerate(transcript.steps, 1):
            row = by_step.get(step.name if step.expect else f"step-{number}")
            checks = checks_of(step) if row and row["status"] == "ok" else []
            if row or step.commands:
                steps.append(ShownStep(f"{number}. {step.name or _action(step)}", step, row, checks))
        verdicts = {step.verdict for step in steps}
        worst = next((each for each in ("error", "failed", "passed") if each in verdicts), "excluded")
        repeat = f", repeat {transcript.repeat}" if transcript.repeat > 1 else ""
        host = f", Hermes {transcript.host}" if transcript.host else ""
        yield ShownTranscript(f"{transcript.scenario} ({transcript.mode}{host}{repeat})", worst, steps)


def _action(step: StepRecord) -> str:
    if not step.commands:
        return "not carried out"
    command = step.commands[-1]
    return " ".join(["hermes", *command.args[:2]]) if command.program == "hermes" else "shell commands"
