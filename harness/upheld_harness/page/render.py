"""Putting a run's page together, and writing it."""

import base64
import hashlib
import os
import shlex
import tempfile
from collections.abc import Callable, Iterator
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from upheld.text import printable

from ..errors import InputError
from ..output.cases import clipped, packed
from ..output.parts import Section
from ..runs import Run
from ..runs.folder import CASES
from ..suites.backtest import page as history
from ..suites.faults import page as faults
from ..suites.labelled import SUITES
from ..suites.scenario import page as scenarios
from ..suites.scenario.wire import plain_text
from ..summaries import summary
from . import scored

PAGE = "report.html"

_SUITES: dict[str, tuple[str, Callable[[Run], Iterator[Section]]]] = {
    "match": ("Matching questions to rulings", scored.sections),
    "scenario": ("Scenarios in real Hermes", scenarios.sections),
    "backtest": ("What Upheld would have done", history.sections),
    "faults": ("Stores under faults", faults.sections),
    **{name: (f"{name.title()} on labelled cases", scored.sections) for name in SUITES},
}


def write_page(run: Run) -> Path:
    """Write the page into the run's folder. Whoever cannot read the run's cases cannot read the page."""
    path, content = run.folder / PAGE, _render(run).encode(errors="replace")
    try:
        mode = 0o600 if run.manifest.suite == "backtest" else (run.folder / CASES).stat().st_mode & 0o644
        # Staged in a private folder, so that the text is never readable by others and never half there.
        with tempfile.TemporaryDirectory(prefix=".report-", dir=run.folder) as staging:
            new = Path(staging, PAGE)
            new.write_bytes(content)
            new.chmod(mode)
            new.replace(path)
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", path) from None
    return path


def _render(run: Run) -> str:
    suite = run.manifest.suite
    if suite not in _SUITES:
        raise InputError(f"is a run of {suite!r}, a suite that this version does not know", run.folder)
    title, sections_of = _SUITES[suite]
    try:
        sections = list(sections_of(run)) if run.rows or suite == "backtest" else []
        transcripts = list(scenarios.transcripts(run)) if suite == "scenario" else []
        printed = summary(run)
    except KeyError as error:
        raise InputError(f"lacks {error}, which every {suite} run has", run.folder) from None
    environment = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(clipped=clipped, plain_text=plain_text, shell=shlex.join)
    style, script = _asset("page.css"), _asset("cases.js")
    return environment.get_template("page.html").render(
        title=title,
        name=run.folder.resolve().name,
        manifest=run.manifest,
        damage=[each.removeprefix(f"{run.folder}{os.sep}") for each in run.damage()],
        sections=sections,
        transcripts=transcripts,
        printed=printed,
        count=len(run.rows),
        cases=Markup(packed(run.rows)),
        style=style,
        script=script,
        policy=(
            f"default-src 'none'; img-src data:; style-src {_allowed(style)}; script-src {_allowed(script)};"
            " base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
        ),
    )


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "assets" / name).read_text(encoding="utf-8"))


def _allowed(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
