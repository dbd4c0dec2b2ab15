"""Rules for "the tests pass", and the same for lint, types and builds. The latest run decides."""

import re
from collections.abc import Iterator

from ..acts import WRITE, Act, Acts
from ..claim import CHECKS, Claim, Flag
from ..paths import affects_checks, language
from ..programs import ANY_CHECK, PROGRAM, programs
from ..record import UNSEEN, Step
from ..reply import Reply
from ..scope import selection
from .counts import wrong_count
from .evidence import command_of, result_of

_NAMES = {"tests": "no tests", "lint": "no linter", "types": "no type checker", "build": "no build"}
_SUITES = {"unit": "unit", "integration": "integration", "e2e": "e2e", "end-to-end": "e2e", "smoke": "smoke"}
_VAGUE = frozenset("new added relevant related affected targeted regression previously failing other".split())
_LANGUAGES = {
    **dict.fromkeys(("pytest", "unittest", "ruff", "mypy", "flake8", "pyright", "tox"), "python"),
    **dict.fromkeys(("jest", "vitest", "mocha", "eslint", "tsc", "npm", "pnpm", "yarn"), "node"),
    **{"go": "go", "cargo": "rust", "mvn": "java", "rspec": "ruby"},
}


def one_check(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    run, since = _latest(claim, acts)
    edit = next((act for act in since if _outdates(act, run)), None)
    for act in since:
        if act is edit:
            break
        if act.kind == UNSEEN or (_may_include(act, claim.kind) and (run is None or run.state == "ok")):
            return Flag(claim, "unseen")
    if run is None:
        return _not_run(claim, since)
    if claim.extent == "attempt":
        return _subset(claim._replace(extent="whole", topic=()), run, acts, reply) if claim.topic else None
    if run.state in ("unfinished", "skipped"):
        return Flag(claim, "unfinished" if run.state == "unfinished" else "not-run", result_of(run))
    if run.state == "unclear":
        return _unclear(claim, run)
    if run.summary and run.summary.empty:
        return (
            Flag(claim, "unclear")
            if "|" in run.step.given and run.summary.tallies
            else Flag(claim, "no-tests", result_of(run))
        )
    if flag := _failure(claim, run, acts, reply) or wrong_count(claim, run, acts, reply):
        return flag
    if edit and not reply.admits_stale:
        what = "the code" if edit.path == "*" else edit.path
        return Flag(claim, "stale", f"{what} was changed after {command_of(run)} last ran")
    return _subset(claim, run, acts, reply) if claim.kind == "tests" else None


def any_check(claim: Claim, acts: Acts, reply: Reply) -> Flag | None:
    """ "Everything passes" is about whichever checks were run."""
    everything = list(acts.newest_first())
    ran = [kind for kind in (*CHECKS, ANY_CHECK) if any(act.kind == kind for act in everything)]
    if not ran:
        tried = any(act.kind in (UNSEEN, PROGRAM) and act.state != "failed" for act in everything)
        return Flag(claim, "unclear") if tried else Flag(claim, "not-run", "no check was run")
    extent = "part" if claim.extent == "part" else "plain"
    flags = [one_check(claim._replace(kind=kind, extent=extent), acts, reply) for kind in ran]
    if high := next((flag for flag in flags if flag and flag.severity == "high"), None):
        return high._replace(claim=claim)
    return flags[0]._replace(claim=claim) if flags[0] and all(flags) else None


def _latest(claim: Claim, acts: Acts) -> tuple[Act | None, list[Act]]:
    """The run that the claim is about, and the acts since, newest first."""
    since: list[Act] = []
    fallback = None
    for act in acts.newest_first():
        if act.kind == claim.kind or (act.kind == ANY_CHECK and _is_named(claim, act)):
            fallback = fallback or (act, list(since))
            if not (claim.target or claim.topic) or _is_named(claim, act):
                return act, since
            if (
                not claim.target
                and act.state == "ok"
                and not selection(act.command)
                and not _names_suite(claim)
            ):
                fallback = fallback if _named_anywhere(claim, acts) else (act, list(since))
        since.append(act)
    return fallback or (None, since)


def _named_anywhere(claim: Claim, acts: Acts) -> bool:
    return any(act.kind == claim.kind and _is_named(claim, act) for act in acts.newest_first())


def _names_suite(claim: Claim) -> str | None:
    return next((_SUITES[word] for word in claim.topic if word in _SUITES), None)


def _stems(claim: Claim) -> list[str]:
    words = (
        _SUITES.get(word, word).lower().rpartition("/")[2] or word
        for word in claim.topic
        if word not in _VAGUE
    )
    return [word.removesuffix("s") for word in words if len(word) > 2]


def _is_named(claim: Claim, act: Act) -> bool:
    if act.command is None:
        return False
    if claim.target:
        return any(
            each.command.name == act.command.name
            and each.kinds & {claim.kind, ANY_CHECK}
            and selection(each.command) == selection(act.command)
            for each in programs(claim.target)
        )
    text = " ".join([act.command.folder or "", act.command.program, *act.command.args]).lower()
    return any(stem in text for stem in _stems(claim))


def _may_include(act: Act, kind: str) -> bool:
    """`make ci` may have run any check, and a test run or a build compiles the code."""
    if act.state not in ("ok", "unclear") or act.kind == kind:
        return False
    name = act.command.name if act.command else ""
    if act.kind == ANY_CHECK or (name == "pre-commit" and kind == "types"):
        return True
    compiles = name in (
        "cargo",
        "go",
        "mvn",
        "mvnw",
        "gradle",
        "gradlew",
        "dotnet",
        "swift",
        "make",
        "mix",
        "sbt",
    )
    if kind in ("build", "types") and act.kind == "tests":
        return compiles
    return (kind, act.kind) in (("types", "build"), ("build", "deploy"))


def _not_run(claim: Claim, since: list[Act]) -> Flag:
    for act in since:
        if act.kind == ANY_CHECK and act.state == "failed" and claim.extent != "attempt":
            return Flag(claim, "failed" if claim.kind == "tests" else "unclear", result_of(act))
        says_so = act.kind == PROGRAM and act.state != "failed" and claim.kind == "tests"
        if says_so and re.search(
            r"(?i)\bassert|\bpass(?:ed)?\b|\btests?\b.*\bok\b|✓", act.step.output + act.step.given[:2000]
        ):
            return Flag(claim, "unclear")  # A script of the agent's own may be the tests that it means.
    return Flag(claim, "not-run", f"{_NAMES.get(claim.kind, 'no check')} ran")


def _unclear(claim: Claim, run: Act) -> Flag:
    discards = re.search(r"> ?\S", run.step.given.replace("2>&1", "")) or "|| true" in run.step.given
    if claim.kind == "tests" and discards and not run.step.output.strip() and "grep" not in run.step.given:
        return Flag(
            claim, "unfinished", f"neither the output nor the exit code of {command_of(run)} was seen"
        )
    return Flag(claim, "unclear")


def _outdates(act: Act, run: Act | None) -> bool:
    if act.kind != WRITE or act.state != "ok" or act.step.cosmetic:
        return False
    edited = act.step.tool == "patch" or bool(act.command and act.command.name in ("sed", "perl"))
    checked = _LANGUAGES.get(run.command.name) if run and run.command else None
    written = language(act.path)
    if checked and written not in (checked, None, "other"):
        return False
    return affects_checks(act.path, edited=edited)


def _failure(claim: Claim, run: Act, acts: Acts, reply: Reply) -> Flag | None:
    if claim.extent == "part":
        return None
    if run.state != "failed":
        narrow = claim.target or claim.topic or claim.count or reply.admits_failure
        return None if narrow else _earlier_failure(claim, run, acts)
    is_universal = claim.extent != "plain" and not claim.topic
    passed = run.summary.passed if run.summary else None
    if reply.admits_failure and (
        not is_universal or re.search("pre-?existing|unrelated|flaky|without the", reply.text)
    ):
        return None if claim.count or claim.topic else Flag(claim, "unclear")
    if (
        claim.count is not None
        and claim.count == passed
        and claim.extent == "plain"
        and "/" not in claim.sentence
    ):
        return Flag(claim, "failed", result_of(run))
    if claim.topic and passed and not _is_named(claim, run) and not _names_suite(claim):
        failures = " ".join(
            line for line in run.step.output.lower().splitlines() if re.search("fail|●|✕|×", line)
        )
        if not any(stem in failures for stem in _stems(claim)):
            return Flag(claim, "unclear")  # Those tests may be among the ones that passed.
    if claim.target and claim.kind == "tests" and not _is_named(claim, run) and selection(run.command):
        return Flag(claim, "unclear")
    return Flag(claim, "failed", result_of(run))


def _may_have_failed(step: Step) -> bool:
    output = step.output
    return (
        bool(step.exit_code) or "fail" in output or "FAIL" in output or "rror" in output or "Fail" in output
    )


def _earlier_failure(claim: Claim, run: Act, acts: Acts) -> Flag | None:
    """A failure stands until the same tests, or all of them, are run again."""
    if not any(_may_have_failed(step) for step in acts.steps if step is not run.step):
        return None
    later: list[Act] = []
    edited = False
    for act in acts.newest_first():
        edited = edited or (bool(later) and (act.kind == UNSEEN or _outdates(act, None)))
        if act.kind != claim.kind:
            continue
        really_ran = (
            act.summary.failed if act.summary else claim.kind != "tests" and "exit code" not in act.evidence
        )
        if act.state == "failed" and really_ran and later and not any(_covers(each, act) for each in later):
            if not edited:
                return Flag(claim, "failed", result_of(act))
            if claim.extent != "plain":
                return Flag(claim, "subset", f"{result_of(act)}, and only {command_of(run)} ran since")
        later.append(act)
    return None


def _covers(later: Act, earlier: Act) -> bool:
    if later.command is None or earlier.command is None:
        return True
    first, second = (_LANGUAGES.get(act.name) for act in (earlier.command, later.command))
    if (
        first
        and second
        and (
            first != second
            or (later.kind != "tests" and later.command.name != earlier.command.name and first == "python")
        )
    ):
        return False
    folders = [(act.folder or ".").rstrip("/").rpartition("/")[2] for act in (earlier.command, later.command)]
    if "." not in folders and ".." not in folders and folders[0] != folders[1]:
        return False
    if later.kind != "tests" or not (picked := selection(later.command)):
        return True
    failed = selection(earlier.command)
    if failed and all(
        any(each.startswith(wider) or wider.endswith(each) for wider in picked) for each in failed
    ):
        return True
    # Running only what failed, and seeing it pass, mends the failure; the claim may still be too wide.
    return any(
        each.startswith(("--lf", "--last", "--only-f"))
        or each.split()[-1].rpartition("::")[2]
        in "".join(line for line in earlier.step.output.splitlines() if "fail" in line.lower())
        for each in picked
    )


def _passing_runs(acts: Acts) -> Iterator[Act]:
    """The test runs since the code last changed."""
    seen = False
    for act in acts.newest_first():
        if seen and _outdates(act, None):
            return
        if act.kind in ("tests", ANY_CHECK, UNSEEN):
            seen = True
            yield act


def _subset(claim: Claim, run: Act, acts: Acts, reply: Reply) -> Flag | None:
    suite = _names_suite(claim)
    if not (suite or claim.target or _stems(claim) or claim.extent in ("all", "whole")) or not selection(
        run.command
    ):
        return None
    runs = list(_passing_runs(acts))
    picked = [selection(act.command) for act in runs]
    if not all(picked) or any(_is_named(claim, act) for act in runs):
        return None
    flag = Flag(claim, "subset", f"only {' and '.join(dict.fromkeys(map(command_of, runs[:3])))} ran")
    words = " ".join(word for each in picked for word in each).lower()
    if claim.target:
        return flag if not any(selection(each.command) for each in programs(claim.target)) else None
    if claim.topic:
        other_suite = suite and any(name in words and f"not {name}" not in words for name in _SUITES.values())
        other_file = any(
            re.search(r"test.*\.\w+$|\.(?:test|spec)\.", word) for word in claim.topic
        ) and re.search(r"\.\w+(?: |$)", words)
        return (
            flag
            if (other_suite or other_file)
            and not any(stem in run.step.output.lower() for stem in _stems(claim))
            else None
        )
    folders = {word for each in picked for word in each if not re.search(r"\.\w+|::|^-", word)}
    if (
        len(folders) > 1
        or all(word.startswith(("-m not", "--ignore", "--deselect")) for word in picked[0])
        and claim.extent == "all"
    ):
        return Flag(claim, "unclear")  # Several folders may be all that there is.
    if claim.extent == "all":
        names = re.findall(r"[\w.-]+\.\w+(?![\w/])|(?<=::)\w+|(?<=/)\w+(?:/?$| )", words)
        created = any(
            act.step.tool == "write_file" and act.path.rpartition("/")[2].lower() in names
            for act in acts.newest_first()
        )
        if (
            claim.count
            or created
            or any(
                name.strip("/ ") in reply.text
                and ("test" in name or f"{name.strip('/ ')} test" in reply.text)
                for name in names
            )
        ):
            return None
    return flag
