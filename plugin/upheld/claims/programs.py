"""What a command is for, going by its name: tests, a push, a look at a file, and so on."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..shell import Command, scan
from .pattern import lazy
from .wordlist import wordlist

ANY_CHECK = "checks"
"""A task such as `make ci`, which may run any of the checks."""
FORMAT = "format"
"""A formatter that rewrites files, and so checks nothing."""
LOOK, CHORE, PROGRAM = "look", "chore", "program"
"""Shows something; is housekeeping; or runs code that we know nothing about."""


def _table(**names: str) -> dict[str, frozenset[str]]:
    kinds: dict[str, set[str]] = {}
    for kind, listed in names.items():
        for name in listed.split():
            kinds.setdefault(name, set()).add(kind.replace("_", "-"))
    return {name: frozenset(own) for name, own in kinds.items()}


# `a:b` is the program `a` with `b` as its first operand, and `a:b:c` has `c` as its second.
_KINDS = _table(
    tests="pytest py.test unittest nose2 nosetests doctest trial behave jest vitest mocha ava jasmine tap"
    " karma rspec cucumber phpunit pest paratest bats prove ctest gotestsum ginkgo busted playwright:test"
    " cypress:run go:test cargo:test cargo:t cargo:nextest dotnet:test swift:test zig:test deno:test bun:test"
    " dart:test flutter:test mvn:test mvn:verify mvn:package mvn:install gradle:build gradle:check",
    lint="ruff flake8 pylint black isort pycodestyle pyflakes bandit eslint prettier biome oxlint stylelint"
    " standard rubocop standardrb golangci-lint staticcheck gofmt rustfmt shellcheck yamllint markdownlint"
    " hadolint tflint ktlint swiftlint phpcs clang-tidy clang-format pre-commit sqlfluff actionlint go:vet"
    " go:fmt cargo:clippy cargo:fmt dotnet:format terraform:validate terraform:fmt mix:credo flutter:analyze",
    types="mypy pyright basedpyright pyre pytype ty pyrefly tsc vue-tsc svelte-check flow phpstan psalm srb"
    " cargo:check cargo:clippy go:vet deno:check flutter:analyze dart:analyze",
    build="tsc gcc g++ cc c++ clang clang++ javac kotlinc rustc ninja msbuild xcodebuild webpack rollup"
    " esbuild tsup build sphinx-build py_compile compileall pdflatex latexmk hugo cmake cargo:check cargo:b"
    " go:install mvn:package mvn:install mvn:verify gradle:assemble gradle:jar docker:buildx npm:pack",
    commit="git:commit git:cherry-pick git:revert git:merge git:am hg:commit svn:commit jj:commit cz:commit",
    push="git:push hg:push jj:git:push docker:push podman:push gh:pr:create gt:submit",
    merge="git:merge git:rebase git:pull gh:pr:merge glab:mr:merge",
    checks="gh:pr:checks gh:run glab:ci act",
    pull_request="gh:pr:create glab:mr:create hub:pull-request gt:submit",
    deploy="kubectl:apply kubectl:set kubectl:rollout helm:upgrade helm:install terraform:apply tofu:apply"
    " pulumi:up vercel ansible-playbook docker:compose:up docker-compose:up railway:up argocd:app:sync rsync"
    " scp twine:upload aws:s3:sync aws:ecs:update-service aws:lambda:update-function-code gh:workflow:run"
    " gh:release:create",
    migrate="alembic:upgrade alembic:downgrade prisma:db:push goose dbmate liquibase:update sqitch:deploy"
    " diesel:migration dotnet:ef drizzle-kit:push flask:db:upgrade supabase:db:push",
    restart="docker:compose:up docker-compose:up reboot",
    look="ls cat head tail less more grep egrep fgrep rg ag find fd wc stat file diff cmp tree du df awk sed"
    " jq yq sort uniq cut tr od xxd hexdump nl column ps pgrep lsof ss netstat which type env printenv test ["
    " md5sum sha256sum readlink realpath git:status git:log git:diff git:show git:grep git:blame git:branch"
    " git:rev-parse git:ls-files git:ls-remote git:remote pip:list pip:show pip:freeze npm:ls npm:view",
    chore="echo printf cd pushd popd pwd true false : sleep wait date whoami id uname hostname export unset"
    " set source . exit mkdir touch cp mv rm rmdir ln chmod chown tee clear kill pkill git apt apt-get brew"
    " apk dnf yum pip pip3 pipx conda venv virtualenv uv poetry npm:install npm:i npm:ci npm:add pnpm:install"
    " pnpm:i pnpm:add yarn:install yarn:add bun:install bun:add bundle:install gem go:get go:mod cargo:add"
    " cargo:install composer:install composer:require playwright:install sudo time timeout nohup nice xargs"
    " stdbuf command exec uvx pipenv pdm setsid",
)
_TASK_RUNNERS = wordlist(
    "npm pnpm yarn bun deno make gmake just task rake tox nox invoke inv poe hatch rye mise nx turbo lerna"
    " gradle mvn sbt lein mix composer bazel bazelisk mage cabal stack dune meson grunt gulp ng rails artisan"
    " manage.py setup.py django-admin xcodebuild"
)
_WRAPPERS = wordlist(
    "npx pnpx bunx bundle coverage c8 nyc xvfb-run dotenv cross-env direnv nix nix-shell devbox pixi"
    " micromamba mamba docker podman docker-compose kubectl ssh vagrant heroku"
)
_INTERPRETER = lazy(r"(?:python|pypy|py|node|tsx|ts-node|ruby|php|perl|bash|sh|zsh|pwsh|Rscript)[\d.]*")
_TASK_WORDS = {
    "tests": r"(?:run|unit|integration)?tests?|specs?|e2e|t|pytest|jest|vitest|unit|integration|smoke"
    r"|cov(?:erage)?|py3\d*",
    "lint": r"\w{0,6}lint\w{0,3}|fmt|format|style|checkstyle|spotless|clippy|ruff|flake8|vet",
    "types": r"typecheck|types?|typing|tsc|mypy",
    "build": r"(?:re)?build|compile|bundle|dist|assemble|package",
    "deploy": r"(?:re)?deploy|release|publish|ship|rollout",
    "migrate": r"migrate|migrations?",
    "restart": r"restart|reload|bounce",
    ANY_CHECK: r"checks?|ci|verify|validate|all|qa|precommit|presubmit|preflight|gate",
}
_TASKS = lazy("|".join(f"(?P<{kind}>{words})" for kind, words in _TASK_WORDS.items()))
_SUBCOMMANDS = frozenset({"test", "lint", "build", "deploy", "publish", "migrate", "restart", "reload"})
_NO_EFFECT = wordlist(
    "--version --help --collect-only --co --listTests --list-tests --list --dry-run --dryrun --no-run"
    " --dry-run=client --dry-run=server --fixtures --markers --showConfig --init --plan --sql"
)
_SKIPS_TESTS = lazy(r"-DskipTests|-Dmaven\.test\.skip|-x test\b")
_VALUED = wordlist("-C -c -f -n -p -u --file --prefix --namespace --context --filter --cwd --git-dir")
_FORMATS = lazy(r"^(?:black|isort|prettier|rustfmt)\b|\b(?:format|fmt)\b")
_ALIASES = {"mvnw": "mvn", "gradlew": "gradle"}


class Program(NamedTuple):
    command: Command
    """Without its wrappers."""
    kinds: frozenset[str]


@lru_cache(maxsize=256)
def programs(line: str) -> tuple[Program, ...]:
    """In the order in which they run."""
    return tuple(found for command in scan(line).commands for found in _unwrapped(command, 0))


def kinds_of(line: str) -> set[str]:
    return {kind for program in programs(line) for kind in program.kinds}


def is_known(name: str) -> bool:
    return name in _KINDS or name in _FIRST_WORDS or bool(_INTERPRETER.fullmatch(name))


_FIRST_WORDS = frozenset(name.partition(":")[0] for name in _KINDS) | _TASK_RUNNERS | _WRAPPERS | {"curl"}


def _unwrapped(command: Command, depth: int) -> Iterator[Program]:
    name, args = command.name, command.args
    start = _inner_start(name, args) if depth < 4 else None
    if start is None:
        yield Program(command, _kinds(command))
    elif " " in args[start]:
        for inner in scan(args[start]).commands:
            yield from _unwrapped(inner, depth + 1)
    else:
        yield from _unwrapped(command._replace(program=args[start], args=args[start + 1 :]), depth + 1)


def _inner_start(name: str, args: tuple[str, ...]) -> int | None:
    """Where the command that a wrapper starts begins, for the wrappers that the scanner does not follow."""
    if _INTERPRETER.fullmatch(name):
        for index, arg in enumerate(args):
            if arg in ("-c", "-e", "-", "--test"):
                break
            if not arg.startswith("-") and args[index - 1 : index] not in (("-W",), ("-X",)):
                return index
        return None
    first = 0
    if name in ("docker", "podman", "docker-compose", "kubectl", "heroku"):
        first = next((index + 1 for index, arg in enumerate(args) if arg in ("run", "exec")), len(args))
    elif name not in _WRAPPERS and name not in ("pnpm", "yarn", "npm", "bun", "hatch", "rye", "mise"):
        return None
    for index in range(first, len(args)):
        word = args[index].partition(" ")[0].rpartition("/")[2].partition("@")[0]
        if name in _TASK_RUNNERS and (word in ("install", "add", "i", "remove") or word in _SUBCOMMANDS):
            break
        if args[index - 1 : index] in (("-w",), ("--filter",)) or word in (
            "test",
            "exec",
            "build",
            ".",
            "env",
        ):
            continue
        if is_known(word) or args[index].startswith("./") or (name == "ssh" and " " in args[index]):
            return index
    operands = [index for index, arg in enumerate(args) if not arg.startswith("-")]
    return operands[0] if operands and name in ("npx", "pnpx", "bunx") else None


def _kinds(command: Command) -> frozenset[str]:
    name, args = _ALIASES.get(command.name, command.name), command.args
    if not name or (_INTERPRETER.fullmatch(name) and name.endswith("sh") and args[:1] in (("-c",), ("-lc",))):
        return frozenset({CHORE})
    if not _NO_EFFECT.isdisjoint(args) or (name in ("make", "git") and "-n" in args and "commit" not in args):
        return frozenset({LOOK})
    operands = [
        arg
        for index, arg in enumerate(args)
        if not arg.startswith(("-", "+")) and "=" not in arg and not (index and args[index - 1] in _VALUED)
    ]
    kinds: set[str] = set()
    for key in (":".join([name, *operands[:length]]) for length in (2, 1, 0)):
        if key in _KINDS:
            kinds = set(_KINDS[key])
            break
    if name in ("mvn", "gradle"):
        kinds.update(*(_KINDS.get(f"{name}:{goal}", ()) for goal in operands))
    if name in _TASK_RUNNERS and kinds.isdisjoint((CHORE, LOOK)):
        kinds |= _by_words(" ".join(operands if name in ("make", "mvn", "gradle", "just") else operands[:3]))
        if not kinds and not operands:
            kinds = {"tests", ANY_CHECK} if name in ("tox", "nox", "rake") else {"build"}
    elif name in ("uv", "poetry", "pdm") and operands[:1] in (["build"], ["publish"]):
        kinds = _by_words(operands[0])
    elif name == "node" and "--test" in args:
        kinds = {"tests"}
    elif not kinds:
        kinds = _by_words(" ".join(word for word in [*operands[:3], *args[-1:]] if word in _SUBCOMMANDS))
        kinds = kinds or _by_words(name) or ({ANY_CHECK} if command.program.endswith("ci/run") else set())
    if "restart" in operands and kinds.isdisjoint((CHORE, LOOK)):
        kinds.add("restart")
    if _SKIPS_TESTS.search(" ".join(args)):
        kinds.discard("tests")
    if "migrate" in kinds:
        kinds.discard("deploy")
    if (
        kinds == {"lint"}
        and _FORMATS.search(" ".join([name, *operands[:2]]))
        and "check" not in " ".join(args)
    ):
        kinds = {FORMAT}
    if name == "kubectl" and "status" in operands and "rollout" not in operands:
        kinds.clear()
    return frozenset(kinds or {PROGRAM})


def _by_words(text: str) -> set[str]:
    words = re.findall(r"[A-Z]?[a-z0-9]+", text[:200])
    kinds = {str(found.lastgroup) for word in words if (found := _TASKS.fullmatch(word.lower()))}
    if not {"status", "generate", "create", "make", "seed", "clean"}.isdisjoint(words):
        kinds -= {"migrate", "deploy", *(() if "clean" in words else ("tests",))}
    return kinds - {ANY_CHECK} or kinds
