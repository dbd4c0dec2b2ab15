"""Making a committed run again, from its manifest and with today's code."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from ..bundled import bundled
from ..console import note
from ..corpus import read_corpora
from ..errors import InputError, describe
from ..runs import Run
from ..suites import labelled
from ..suites.match import Plan, run_match
from ..suites.match.replies import REPLIES, read_replies
from .evidence import Evidence


class _Settings(BaseModel):
    systems: list[str]
    sample: int | None = None
    text: bool = True
    model: str | None = None


def corpus_file(project: Path, name: str) -> Path:
    folder = project / "corpora"
    return (folder if folder.is_dir() else bundled("corpora")) / f"{name}.jsonl"


def rerun(project: Path, run: Run, folder: Path) -> Run | None:
    """None for a run that needs more than the checkout: Hermes, a model, or other people's text."""
    if run.manifest.suite not in ("match", *labelled.SUITES):
        return None
    try:
        settings = _Settings.model_validate(run.manifest.settings)
    except ValidationError as error:
        raise InputError(f"the manifest's settings are damaged ({describe(error)})", run.folder) from None
    files = [corpus_file(project, corpus.name) for corpus in run.manifest.corpora]
    if run.manifest.suite != "match":
        suite = labelled.load_suite(run.manifest.suite)
        return labelled.run_suite(suite, labelled.read_cases(suite, files), settings.systems, folder)
    if not settings.text or not {*settings.systems} <= {"baseline", "bm25", "offline", "judge"}:
        return None
    replies = read_replies(run.folder / REPLIES) if "judge" in settings.systems else {}
    plan = Plan(settings.systems, settings.sample, settings.text, settings.model, replies)
    return run_match(read_corpora(files), plan, folder)


def rerun_evidence(project: Path) -> None:
    evidence = Evidence(project)
    for name in evidence.names():
        run = evidence.run(name)
        if not (fresh := rerun(project, run, run.folder)):
            note(f"{run.folder}: left as it is; docs/evidence.md says how to record it again")
        elif unanswered := sum(row["status"] != "ok" for row in fresh.rows):
            note(
                f"{run.folder}: {unanswered} prompts have changed and need new replies; see docs/evidence.md"
            )
