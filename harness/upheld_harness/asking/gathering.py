"""Gathering the judges' replies, from a file and from an endpoint."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from upheld.rulings.matching import AskModel

from ..console import note
from ..errors import InputError
from ..runs import check_target
from .cache import CACHE, check_cache, is_cache
from .replies import Failure, Prompt, Reply, read_judges

if TYPE_CHECKING:
    from .endpoint import Endpoint

Judges = dict[str | None, dict[str, Reply | Failure]]
"""Each model's replies by their prompts' ids. A model without a name is None."""


@dataclass(frozen=True)
class Asking:
    """The command line's options for the judge."""

    models: Sequence[str] = ()
    replies: Path | None = None
    base_url: str | None = None
    key_variable: str | None = None
    jobs: int = 4
    retries: int = 3
    timeout: float = 120
    max_tokens: int | None = None
    cache: Path | None = None

    def recorded(self) -> Judges:
        """An entry for every judge of the run, with the replies that the file holds for it."""
        if self.base_url and not self.models:
            raise InputError("--base-url needs --model")
        if self.base_url:
            self._endpoint(self.models[0])  # A bad address or key should fail before a folder is made.
        found = read_judges(self.replies) if self.replies else {}
        if not self.models:
            return {model: dict(replies) for model, replies in found.items()} or {None: {}}
        if None in found and len(set(self.models)) > 1:
            raise InputError("with several models, each of its lines needs a `model`", self.replies)
        return {model: {**found.get(None, {}), **found.get(model, {})} for model in self.models}

    def ask(self, judges: Judges, prompts: Mapping[str, Prompt], folder: Path) -> None:
        """Add to `judges` the endpoint's replies to the prompts that they have not answered."""
        from .endpoint import ask_all

        cache = self.cache or folder / CACHE
        check_target(cache, (), "--cache")
        check_cache(cache)
        for model, replies in judges.items():
            unanswered = {id: prompt for id, prompt in prompts.items() if id not in replies}
            note(
                f"Asking {model} about {len(unanswered)} questions. To resume, run again with --out {folder}"
            )
            answered, cached = ask_all(self._endpoint(model or ""), unanswered, cache)
            note(f"{cached} of the replies came from the cache.")
            replies |= answered

    def _endpoint(self, model: str) -> "Endpoint":
        from .endpoint import Endpoint  # The client takes a second to load.

        options = (self.key_variable, self.jobs, self.retries, self.timeout, self.max_tokens)
        return Endpoint(self.base_url or "", model, *options)


def drop_cache(folder: Path) -> None:
    """For a run that is to hold no text: a model's replies can quote it."""
    if is_cache(folder / CACHE):
        (folder / CACHE).unlink()


def ask_function(ask: AskModel, prompts: Mapping[str, Prompt]) -> dict[str, Reply | Failure]:
    """The replies of a judge that is a Python function from messages to text."""

    def reply(id: str, prompt: Prompt) -> Reply | Failure:
        started = time.perf_counter()
        try:
            return Reply(id=id, text=ask(prompt.messages), seconds=round(time.perf_counter() - started, 3))
        except Exception as error:
            return Failure(f"{type(error).__name__}: {error}", timed_out=isinstance(error, TimeoutError))

    return {id: reply(id, prompt) for id, prompt in prompts.items()}
