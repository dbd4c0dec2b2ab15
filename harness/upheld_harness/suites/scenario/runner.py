"""Running scenarios, several attempts at once, into a run folder."""

import re
import signal
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pydantic import JsonValue

from ...console import note
from ...errors import InputError
from ...hermes import HOW_TO_GET, find_hermes
from ...redact import Redactor
from ...runs import CorpusDigest, Run, new_run_folder, write_run
from .attempt import Attempt, Setup
from .format import MODES, Mode, Scenario
from .home import Home
from .loading import find_scenarios
from .options import Options
from .processes import Processes, StepError
from .relay import relay_for
from .rows import COLUMNS, TRANSCRIPTS, rows_of, transcript_name
from .transcript import Transcript, read_transcript, write_transcript


class _Plan(NamedTuple):
    scenario: Scenario
    mode: Mode
    repeat: int

    @property
    def file(self) -> str:
        return transcript_name(self.scenario.name, self.mode, self.repeat)


def run_scenarios(names: Sequence[str], out: Path | None, options: Options) -> Run:
    """Run the named scenarios, or all the bundled ones.

    On Ctrl-C or SIGTERM every process is ended, the run so far is written, and SystemExit is raised.
    """
    scenarios = find_scenarios(names)
    plans = _plan(scenarios, options)
    for scenario in scenarios:
        if names and set(scenario.modes).isdisjoint(options.modes):
            note(f"Leaving out {scenario.name}: its modes are {', '.join(scenario.modes)}.")
    relay = relay_for(options)
    hermes = find_hermes(options.hermes)
    kept = options.hermes_home
    if kept is not None and kept.exists() and (not kept.is_dir() or any(kept.iterdir())):
        raise InputError("already exists and is not an empty folder; scenarios need homes of their own", kept)
    with _stop_on_signals() as stop:
        setup = Setup(options, hermes, _hermes_version(hermes, options, stop), relay, stop)
        folder = new_run_folder(out, "scenario")
        note(f"Running {len(plans)} attempt(s), up to {options.jobs} at once. A worker takes 5 to 15 s.")
        with ThreadPoolExecutor(options.jobs) as pool:
            try:
                seconds = list(pool.map(lambda plan: _attempt(plan, setup, folder), plans))
            except BaseException:
                stop.set()
                raise
        done = {plan.file: taken for plan, taken in zip(plans, seconds, strict=True) if taken is not None}
        return _write(folder, plans, done, setup)


def _plan(scenarios: Sequence[Scenario], options: Options) -> list[_Plan]:
    plans = [
        _Plan(scenario, mode, repeat)
        for repeat in range(1, options.repeats + 1)
        for scenario in scenarios
        for mode in MODES
        if mode in options.modes and mode in scenario.modes
    ]
    if not plans:
        raise InputError(f"none of these scenarios runs in {' or '.join(options.modes)} mode")
    return sorted(plans, key=lambda plan: -len(plan.scenario.steps))  # Short ones fill the gaps at the end.


@contextmanager
def _stop_on_signals() -> Iterator[threading.Event]:
    """A signal only sets the event, so that a second Ctrl-C cannot cut the clean-up short."""
    stop = threading.Event()
    received: list[int] = []

    def handle(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            stop.set()

    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Leave nohup in force.
        numbers.append(signal.SIGHUP)
    in_main = threading.current_thread() is threading.main_thread()
    previous = {number: signal.signal(number, handle) for number in numbers if in_main}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
        if received:
            note("Interrupted. Every process that the scenarios started has been ended.")
            raise SystemExit(128 + received[0])


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="upheld-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def _hermes_version(hermes: Path, options: Options, stop: threading.Event) -> str | None:
    """Also proves that the executable is Hermes before anything is written."""
    with _scratch() as folder:
        home = Home(folder)
        home.create(url="", key="", model="")
        processes = Processes(folder, home.environment(hermes), max(options.timeout, 60), stop)
        try:
            # Not `hermes --version`, which asks the network for updates.
            printed = processes.run(hermes, ["acp", "--version"]).stdout
            if found := re.search(r"^\d+\.\d+[\w.+-]*$", printed, re.MULTILINE):
                return found[0]
            if "dispatch" in processes.run(hermes, ["kanban", "--help"]).stdout:
                return None
        except (StepError, OSError) as error:
            raise InputError(f"does not run ({error}). {HOW_TO_GET}", hermes) from None
        finally:
            processes.end_all()
    raise InputError(f"does not answer as Hermes Agent with Kanban does. {HOW_TO_GET}", hermes)


def _attempt(plan: _Plan, setup: Setup, folder: Path) -> float | None:
    """Run one attempt and write its transcript. Returns the seconds it took, or None if it never began."""
    if setup.stop.is_set():
        return None
    started = time.monotonic()
    kept = setup.options.hermes_home
    with _scratch() as scratch:
        place = scratch if kept is None else kept.resolve() / Path(plan.file).stem
        attempt = Attempt(plan.scenario, plan.mode, plan.repeat, setup, place)
        transcript = attempt.run(_report)
    write_transcript(folder / plan.file, transcript, attempt.redactor())
    return round(time.monotonic() - started, 1)


def _report(transcript: Transcript) -> None:
    step = transcript.steps[-1]
    if step.expect or step.error:
        row = rows_of(transcript)[-1]
        verdict = {True: "ok", False: "FAILED", None: row["status"]}[row["passed"]]
        note(
            f"  {row['case_id']} ({row['system']}): {verdict}"
            + ("" if row["passed"] else f": {row['reason']}")
        )


def _write(folder: Path, plans: Sequence[_Plan], seconds: dict[str, float], setup: Setup) -> Run:
    files = [folder / name for name in sorted(seconds)]
    for mode in MODES:
        for stale in set(folder.glob(f"{TRANSCRIPTS}/*.{mode}.[0-9]*.json")).difference(files):
            stale.unlink()  # Left by an earlier run into the same folder.
    # Read back, so that the rows come from the redacted text that `rederive` will see.
    rows = [row for path in files for row in rows_of(read_transcript(path))]
    digests = {plan.scenario.name: plan.scenario.digest for plan in plans}
    options = setup.options
    settings: dict[str, JsonValue] = {
        "modes": [mode for mode in MODES if mode in options.modes],
        "provider": (options.provider or "custom") if setup.relay else "scripted",
        "model": options.model,
        "repeats": options.repeats,
        "set": Redactor().data(dict(options.settings)),
    }
    return write_run(
        folder,
        "scenario",
        rows,
        columns=COLUMNS,
        corpora=[
            CorpusDigest(
                name=name, digest=digest, cases=len({r["kind"] for r in rows if r["corpus"] == name})
            )
            for name, digest in sorted(digests.items())
        ],
        settings=settings,
        files=files,
        timings={"jobs": options.jobs, "seconds": dict(seconds)},
        hermes_version=setup.hermes_version,
    )
