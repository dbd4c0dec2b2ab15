"""A backtest as the command line and the Python API ask for it."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from upheld.rulings.matching import AskModel

from ...asking import Asking, Failure, Judges, Prompt, ask_function
from ...asking.gathering import drop_cache
from ...errors import InputError
from ...history import Found, find_sources
from ...runs import Run, read_run
from ..functions import Function, load_function
from .guards import read_rules
from .installed import Installed, check_overrides
from .run import Options, backtest_folder, run_backtest
from .sample import sample_history
from .systems import Judged, Offline, Own
from .times import read_since
from .trial import read_trial

_Ask = Callable[[Mapping[str, Prompt]], None]


@dataclass(frozen=True)
class Request:
    paths: Sequence[Path]
    sample: bool = False
    rulings: Path | None = None
    encoding: str | None = None
    teach: Sequence[str] = ()
    system: str = "offline"
    function: Function | None = None
    """The matcher that `system` names, if it was given as a function."""
    asking: Asking = field(default_factory=Asking)
    judge: AskModel | None = None
    """In place of an endpoint."""
    since: str | None = None
    boards: Sequence[str] = ()
    settings: Mapping[str, str] = field(default_factory=dict)
    keep_text: bool = True
    jobs: int | None = None

    def run(self, out: Path | None) -> Run:
        judges = self._judges()

        def ask(prompts: Mapping[str, Prompt]) -> None:
            if self.judge:
                next(iter(judges.values())).update(ask_function(self.judge, prompts))
            else:
                self.asking.ask(judges, prompts, folder)

        with self._prepared(judges, ask if self.judge or self.asking.base_url else None) as (found, replay):
            inputs = [self.rulings, self.asking.replies]
            folder = backtest_folder(out, found, inputs, self.system == "judge" and self.keep_text)
            replay(folder)
        if not self.keep_text:
            drop_cache(folder)
        return read_run(folder)

    def prompts(self) -> dict[str, Prompt]:
        """Those that the judge would be sent, and that have no reply yet."""
        judges = self._judges()
        wanted: dict[str, Prompt] = {}

        def keep(prompts: Mapping[str, Prompt]) -> None:
            wanted.update(prompts)
            next(iter(judges.values())).update(dict.fromkeys(prompts, Failure("not asked")))

        with self._prepared(judges, keep) as (_, replay), tempfile.TemporaryDirectory() as scratch:
            replay(Path(scratch))
        return wanted

    def _judges(self) -> Judges:
        if len(judges := self.asking.recorded()) > 1:
            raise InputError("holds several models' replies; name one with --model", self.asking.replies)
        return judges

    @contextmanager
    def _prepared(self, judges: Judges, ask: _Ask | None) -> Iterator[tuple[Found, Callable[[Path], None]]]:
        """The history, and a function that replays it into a folder. Bad input is refused before either."""
        if self.sample and self.paths:
            raise InputError("--sample replays the bundled history, so it takes no path")
        check_overrides(self.settings)
        trial = read_trial(self.rulings, self.encoding) if self.rulings else None
        taught = read_rules(self.teach) if self.teach else None
        since = read_since(self.since) if self.since else None
        with self._history() as found:
            options = Options(self._system(judges, found), ask, since, self.boards, self.settings)
            check_boards(found, self.boards)
            yield (
                found,
                lambda folder: run_backtest(
                    found,
                    folder,
                    trial=trial,
                    taught=taught,
                    keep_text=self.keep_text,
                    sample=self.sample,
                    jobs=self.jobs,
                    options=options,
                ),
            )

    @contextmanager
    def _history(self) -> Iterator[Found]:
        if self.sample:
            with sample_history() as path:
                yield find_sources([path])
        else:
            yield find_sources(self.paths)

    def _system(self, judges: Judges, found: Found) -> Offline:
        if self.function or ":" in self.system:
            return Own(self.system, self.function or load_function(self.system))
        if self.system == "judge":
            settings = Installed(next(iter(found.homes), None), self.settings).profile(None).settings
            return Judged(*next(iter(judges.items())), settings["rulings"].judge_seconds)
        if self.system != "offline":
            raise InputError(f"unknown system {self.system}; choose offline, judge or module:callable")
        return Offline()


def check_boards(found: Found, names: Sequence[str]) -> None:
    boards = [source.board for source in found.sources if source.layout == "board"]
    if unknown := [name for name in names if name not in boards]:
        raise InputError(f"this history has no board {unknown[0]}; it has {', '.join(boards) or 'none'}")
