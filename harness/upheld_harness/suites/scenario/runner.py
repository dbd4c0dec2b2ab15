"""Running scenarios, several attempts at once, into a run folder."""

import shutil
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, NoReturn

from pydantic import JsonValue

from ...console import note
from ...errors import InputError
from ...hermes import find_hermes
from ...redact import Redactor
from ...runs import CorpusDigest, Run, new_run_folder, read_run, staged, write_run
from ...runs.manifest import MANIFEST
from .attempt import Attempt, Setup
from .format import MODES, Mode, Scenario
from .hosts import identify, scratch_folder
from .loading import find_scenarios
from .options import Options
from .relay import relay_for
from .resuming import passed_before
from .rows import COLUMNS, HOST_COLUMN, TRANSCRIPTS, rows_of, transcript_name
from .transcript import Transcript, read_transcript, write_transcript


class _Plan(NamedTuple):
    scenario: Scenario
    mode: Mode
    repeat: int
    setup: Setup

    @property
    def file(self) -> str:
        return transcript_name(self.scenario.name, self.mode, self.repeat, self.setup.label)


def run_scenarios(names: Sequence[str], out: Path | None, options: Options) -> Run:
    """Run the named scenarios, or all the bundled ones.

    On Ctrl-C or SIGTERM every process is ended, the run so far is written, and SystemExit is raised. An
    unfinished run replaces an earlier one only when it resumes that one.
    """
    scenarios = find_scenarios(names)
    if all(set(scenario.modes).isdisjoint(options.modes) for scenario in scenarios):
        raise InputError(f"none of these scenarios runs in {' or '.join(options.modes)} mode")
    if options.resume and out is None:
        raise InputError("--resume needs --out, the folder of the earlier run")
    for scenario in scenarios:
        if names and set(scenario.modes).isdisjoint(options.modes):
            note(f"Leaving out {scenario.name}: its modes are {', '.join(scenario.modes)}.")
    relay = relay_for(options)
    executables = [find_hermes(each) for each in (options.hermes, *options.other_hosts)]
    kept = options.hermes_home
    if kept is not None and kept.exists() and (not kept.is_dir() or any(kept.iterdir())):
        raise InputError("already exists and is not an empty folder; scenarios need homes of their own", kept)
    with stop_on_signals() as stop:
        setups = [Setup(options, identify(each, options.timeout, stop), relay, stop) for each in executables]
        if len({setup.host.name for setup in setups}) < len(setups):
            raise InputError("two of the hosts given with --hermes have the same version")
        plans = _plan(scenarios, options, setups)
        folder = new_run_folder(out, "scenario", records=[plan.file for plan in plans])
        settings, hosts = _settings(setups[0]), _hosts(setups)
        passed = passed_before(folder, scenarios, settings, hosts) if options.resume else set()
        with staged(folder) as staging:
            (staging / TRANSCRIPTS).mkdir()
            for name in passed.intersection(plan.file for plan in plans):
                shutil.copy(folder / name, staging / name)
            seconds = _attempt_all(
                [plan for plan in plans if plan.file not in passed], options, staging, stop
            )
            done = [plan.file for plan in plans if plan.file in passed or plan.file in seconds]
            _write(staging, scenarios, setups, done, seconds)
            if stop.is_set() and (folder / MANIFEST).exists() and not options.resume:
                _set_aside(staging, folder)
        return read_run(folder)


def _set_aside(unfinished: Path, earlier: Path) -> NoReturn:
    aside = shutil.copytree(unfinished, new_run_folder(None, "scenario"), dirs_exist_ok=True)
    note(f"{earlier} still holds the earlier run. The unfinished one is in {aside}")
    raise KeyboardInterrupt


def _attempt_all(
    plans: Sequence[_Plan], options: Options, folder: Path, stop: threading.Event
) -> dict[str, float]:
    """The seconds that each attempt took, by its transcript. One that never began is left out."""
    note(f"Running {len(plans)} attempt(s), up to {options.jobs} at once. A worker takes 5 to 15 s.")
    with ThreadPoolExecutor(options.jobs) as pool:
        try:
            seconds = list(pool.map(lambda plan: _attempt(plan, folder), plans))
        except BaseException:
            stop.set()
            raise
    return {plan.file: taken for plan, taken in zip(plans, seconds, strict=True) if taken is not None}


def _plan(scenarios: Sequence[Scenario], options: Options, setups: Sequence[Setup]) -> list[_Plan]:
    plans = [
        _Plan(scenario, mode, repeat, setup)
        for setup in setups
        for repeat in range(1, options.repeats + 1)
        for scenario in scenarios
        for mode in _modes(scenario, options, is_first_host=setup is setups[0])
    ]
    return sorted(plans, key=lambda plan: -len(plan.scenario.steps))  # Short ones fill the gaps at the end.


@contextmanager
def stop_on_signals() -> Iterator[threading.Event]:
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


def _modes(scenario: Scenario, options: Options, *, is_first_host: bool) -> list[Mode]:
    modes = [mode for mode in MODES if mode in options.modes and mode in scenario.modes]
    return modes[:1] if options.one_mode_on_others and not is_first_host else modes


def _attempt(plan: _Plan, folder: Path) -> float | None:
    """Run one attempt and write its transcript. Returns the seconds it took, or None if it never began."""
    setup = plan.setup
    if setup.stop.is_set():
        return None
    started = time.monotonic()
    kept = setup.options.hermes_home
    with scratch_folder() as scratch:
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


def _settings(setup: Setup) -> dict[str, JsonValue]:
    options = setup.options
    settings: dict[str, JsonValue] = {
        "modes": [mode for mode in MODES if mode in options.modes],
        "provider": (options.provider or "custom") if setup.relay else "scripted",
        "model": options.model,
        "repeats": options.repeats,
        "set": Redactor().data(dict(options.settings)),
    }
    given: dict[str, JsonValue] = {"gateway": options.gateway, "max_tokens": options.max_tokens}
    return settings | {name: value for name, value in given.items() if value}


def _hosts(setups: Sequence[Setup]) -> str | None:
    return " and ".join(filter(None, (setup.host.description for setup in setups))) or None


def _write(
    folder: Path,
    scenarios: Sequence[Scenario],
    setups: Sequence[Setup],
    done: Sequence[str],
    seconds: dict[str, float],
) -> Run:
    files = [folder / name for name in sorted(done)]
    # Read back, so that the rows come from the redacted text that `rederive` will see.
    rows = [row for path in files for row in rows_of(read_transcript(path))]
    options = setups[0].options
    digests = {each.name: each.digest for each in scenarios if not set(each.modes).isdisjoint(options.modes)}
    return write_run(
        folder,
        "scenario",
        rows,
        columns=[*COLUMNS, HOST_COLUMN] if options.other_hosts else COLUMNS,
        corpora=[
            CorpusDigest(
                name=name, digest=digest, cases=len({r["kind"] for r in rows if r["corpus"] == name})
            )
            for name, digest in sorted(digests.items())
        ],
        settings=_settings(setups[0]),
        files=files,
        timings={"jobs": options.jobs, "seconds": dict(seconds)},
        hermes_version=_hosts(setups),
    )
