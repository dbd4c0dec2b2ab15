"""Making a stored run again, from its manifest and with today's code."""

from pathlib import Path

from ..console import note
from ..errors import InputError
from ..runs import Run
from ..suites import entry_of
from .project import Project


def corpus_files(project: Project, run: Run) -> dict[str, Path] | None:
    """By name. None if a corpus was a DataFrame, or lay outside the project."""
    files = {}
    for corpus in run.manifest.corpora:
        # Runs of the first release kept no paths.
        source = run.manifest.sources.get(corpus.name)
        paths = (
            base / (source or f"corpora/{corpus.name}.jsonl") for base in (project.root, *run.folder.parents)
        )
        if found := next((path for path in paths if path.is_file()), None):
            files[corpus.name] = found
        elif source:
            raise InputError(f"is gone, and {run.folder} was made from it", project.root / source)
        else:
            return None
    return files


def rerun_evidence(project: Path) -> None:
    opened = Project(project)
    for run in map(opened.run, opened.run_folders()):
        remaking = entry_of(run.manifest.suite).remaking
        files = corpus_files(opened, run) if remaking else None
        if not (
            remaking and files and (systems := remaking.systems(run)) == run.manifest.settings["systems"]
        ):
            note(f"{run.folder}: left as it is, since making it needs more than this project's files")
            continue
        fresh = remaking.run(run, files, systems, run.folder)
        if failed := int((fresh.select()["status"] == "error").sum()):
            advice = "A judge's prompts that have changed need new replies: see --write-prompts."
            note(f"{run.folder}: {failed} rows have an error. {advice if 'judge' in systems else ''}")
