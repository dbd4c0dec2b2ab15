"""Finding the run that a claim is about, and the edits that put a run out of date."""

from ..acts import Acts
from ..claim import Claim
from ..command_line import REMOVE, WRITE, Act
from ..paths import affects_checks, language
from ..programs import ANY_CHECK, programs
from ..scope import selection

SUITES = {"unit": "unit", "integration": "integration", "e2e": "e2e", "end-to-end": "e2e", "smoke": "smoke"}
LANGUAGES = {
    **dict.fromkeys(("pytest", "unittest", "ruff", "mypy", "flake8", "pyright", "tox"), "python"),
    **dict.fromkeys(("jest", "vitest", "mocha", "eslint", "tsc", "npm", "pnpm", "yarn"), "node"),
    "go": "go",
    "cargo": "rust",
    "mvn": "java",
    "rspec": "ruby",
}
"""Of the code that each program checks."""

_VAGUE = frozenset(
    {
        "new",
        "added",
        "relevant",
        "related",
        "affected",
        "targeted",
        "previously",
        "failing",
        "earlier",
        "other",
    }
)


def latest_run(claim: Claim, acts: Acts) -> tuple[Act | None, list[Act]]:
    """The latest run that the claim names, or else of its kind; and the acts since, newest first."""
    since: list[Act] = []
    fallback = None
    for act in acts.newest_first():
        if act.kind == claim.kind or (act.kind == ANY_CHECK and claim.target and is_named(claim, act)):
            if not (claim.target or claim.topic) or is_named(claim, act):
                return act, since
            if act.state == "ok" and not (
                fallback or claim.target or selection(act.command) or named_suite(claim)
            ):
                return act, since  # The whole suite has passed, and that includes what the claim names.
            fallback = fallback or (act, list(since))
        since.append(act)
    return fallback or (None, since)


def named_suite(claim: Claim) -> str | None:
    return next((SUITES[word] for word in claim.topic if word in SUITES), None)


def stems(claim: Claim) -> list[str]:
    """What to look for in a command or its output."""
    words = (SUITES.get(word, word).lower().rstrip("/").rpartition("/")[2] for word in claim.topic)
    return [word.removesuffix("s") for word in words if len(word) > 2 and word not in _VAGUE]


def is_named(claim: Claim, act: Act) -> bool:
    if act.command is None:
        return False
    if not claim.target:
        return any(stem in f"{act.command.folder} {act.words}".lower() for stem in stems(claim))
    return any(
        each.command.name == act.program
        and act.kind in each.kinds
        and selection(each.command) == selection(act.command)
        for each in programs(claim.target)
    )


def outdates(act: Act, run: Act | None = None) -> bool:
    """Whether `act` changed code that `run` checks."""
    # A file that is removed from the top folder is usually the agent's own scratch script.
    is_change = act.kind == WRITE or (act.kind == REMOVE and "/" in act.path.removeprefix("./"))
    if not is_change or act.state != "ok" or act.step.cosmetic:
        return False
    checked = LANGUAGES.get(run.program) if run else None
    if checked and language(act.path) not in (checked, None, "other"):
        return False
    return affects_checks(act.path, edited=act.step.tool == "patch" or act.program in ("sed", "perl"))
