"""Running a trial under several conditions at once, into a run folder."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from ...bundled import bundled
from ...console import note
from ...errors import InputError
from ...hermes import find_hermes
from ...runs import CorpusDigest, Run, new_run_folder, write_run
from ..scenario.attempt import Setup
from ..scenario.hosts import identify, scratch_folder
from ..scenario.options import Options
from ..scenario.relay import relay_for
from ..scenario.runner import stop_on_signals
from .board import TrialBoard
from .record import BoardRecord, read_record
from .rows import COLUMNS, record_name, rows_of
from .trial import CONDITIONS, read_trial

DEFAULT_TRIAL = "workers.yaml"


def run_trial(path: Path | None, conditions: Sequence[str], out: Path | None, options: Options) -> Run:
    """With `options.hermes_home` the homes and records are kept, and `options.resume` goes on from them."""
    path = path or bundled("fixtures") / "trials" / DEFAULT_TRIAL
    trial, digest = read_trial(path)
    if unknown := [name for name in conditions if name not in CONDITIONS]:
        raise InputError(f"no condition named {unknown[0]!r}; choose from {', '.join(CONDITIONS)}")
    if not (relay := relay_for(options)):
        raise InputError("a trial needs a real model: give --model with --provider or --base-url")
    _check_homes(options)
    conditions = list(dict.fromkeys(conditions or CONDITIONS))
    folder = new_run_folder(out, "workers", inputs=[path], records=map(record_name, conditions))
    with stop_on_signals() as stop, ExitStack() as stack:
        setup = Setup(options, identify(find_hermes(options.hermes), options.timeout, stop), relay, stop)
        homes = (
            options.hermes_home.resolve() if options.hermes_home else stack.enter_context(scratch_folder())
        )
        homes.mkdir(parents=True, exist_ok=True)
        blank = BoardRecord(version=1, trial=path.stem, digest=digest, condition="", model=relay.model)
        records = [
            _record_so_far(homes, blank.model_copy(update={"condition": each, "cards": []}))
            for each in conditions
        ]

        def work(record: BoardRecord) -> None:
            TrialBoard(trial, record, setup, homes / record.condition).run(
                lambda so_far: _keep(homes, so_far)
            )

        with ThreadPoolExecutor(options.jobs) as pool:
            list(pool.map(work, records))
        records.sort(key=lambda record: record_name(record.condition))
        return write_run(
            folder,
            "workers",
            [row for record in records for row in rows_of(record)],
            columns=COLUMNS,
            corpora=[CorpusDigest(name=path.stem, digest=digest, cases=len(trial.cards))],
            settings={"model": relay.model, "provider": options.provider or "custom"},
            records={record_name(record.condition): _text(record) for record in records},
            hermes_version=setup.host.description,
        )


def _check_homes(options: Options) -> None:
    kept = options.hermes_home
    if options.resume and not (kept and kept.is_dir()):
        raise InputError("--resume needs the --hermes-home of the earlier run")
    if not options.resume and kept and kept.exists() and (not kept.is_dir() or any(kept.iterdir())):
        raise InputError("is not a new or empty folder; --resume goes on with the run in it", kept)


def _record_so_far(homes: Path, blank: BoardRecord) -> BoardRecord:
    """Without the card that broke off, which starts again."""
    path = homes / record_name(blank.condition)
    if not path.exists():
        return blank
    earlier = read_record(path)
    if (earlier.digest, earlier.model) != (blank.digest, blank.model):
        raise InputError("was made with another trial or model, so it cannot be resumed", path)
    return earlier.model_copy(update={"cards": [card for card in earlier.cards if not card.error]})


def _keep(homes: Path, record: BoardRecord) -> None:
    draft = homes / f".{record.condition}"
    draft.write_text(_text(record), encoding="utf-8")
    draft.replace(homes / record_name(record.condition))
    row = rows_of(record)[-1]
    outcome = row["observed"] if row["status"] == "ok" else row["reason"]
    note(f"  {row['case_id']} ({record.condition}): {outcome}")


def _text(record: BoardRecord) -> str:
    return record.model_dump_json(indent=1, exclude_defaults=True) + "\n"
