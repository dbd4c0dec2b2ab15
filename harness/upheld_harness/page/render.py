"""Putting a run's page together, and writing it."""

import base64
import hashlib
import os
import shlex
import tempfile
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from upheld.text import printable

from ..errors import InputError
from ..output.cases import clipped, packed
from ..output.scores import system_names
from ..runs import Row, Run, check_target
from ..runs.folder import is_own_page
from ..runs.manifest import CASES, PAGE
from ..runs.rows import RIGHT
from ..suites import entry_of
from ..suites.scenario.wire import plain_text

MAX_ROWS = 50_000
"""A browser holds the whole table in memory."""


def write_page(run: Run) -> Path:
    """Write the page into the run's folder. Whoever cannot read the run's cases cannot read the page."""
    path = run.folder / PAGE
    check_target(path, (), "--html, after copying the run")
    if path.exists() and not path.is_symlink() and not is_own_page(path):
        raise InputError("would be overwritten, and Upheld did not write it; move it first", path)
    content = _render(run).encode(errors="replace")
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
    entry, count = entry_of(run.manifest.suite), len(run.select())
    try:
        sections, transcripts = list(entry.sections(run)), list(entry.transcripts(run))
        printed = entry.summary(run)
    except KeyError as error:
        raise InputError(f"lacks {error}, which every {run.manifest.suite} run has", run.folder) from None
    rows = run.rows if count <= MAX_ROWS else _most_telling(run)
    labels = system_names(run, run.select(), entry.rubric.labels) if entry.rubric else {}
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
        title=entry.title,
        name=run.folder.resolve().name,
        manifest=run.manifest,
        damage=[each.removeprefix(f"{run.folder}{os.sep}") for each in run.damage()],
        sections=sections,
        transcripts=transcripts,
        printed=printed,
        count=count,
        listed=len(rows),
        cases=Markup(packed(rows, labels)),
        style=style,
        script=script,
        policy=(
            f"default-src 'none'; img-src data:; style-src {_allowed(style)}; script-src {_allowed(script)};"
            " base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
        ),
    )


def _most_telling(run: Run) -> list[Row]:
    """Errors and wrong rows first."""
    frame = run.select()
    is_fine = frame[RIGHT].fillna(True).astype(bool) & (frame["status"] == "ok")
    return run.rows_at(sorted(is_fine.sort_values(kind="stable").index[:MAX_ROWS]))


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "assets" / name).read_text(encoding="utf-8"))


def _allowed(code: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
