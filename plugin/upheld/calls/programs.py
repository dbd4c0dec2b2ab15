"""What well-known programs' arguments mean. A key is a program, or a program and its subcommand."""


def _sets(table: dict[str, str]) -> dict[str, frozenset[str]]:
    return {key: frozenset(words.split()) for keys, words in table.items() for key in keys.split(", ")}


def _pairs(table: dict[str, str]) -> dict[str, dict[str, str]]:
    return {key: dict(pair.split("=") for pair in pairs) for key, pairs in _sets(table).items()}


VALUED = _sets(
    {
        "git": "-C -c --git-dir --work-tree --namespace",
        "git commit": "-m --message -F --file -C -c --author --date -t",
        "git merge, git tag, git stash, git notes": "-m --message -F -s -X",
        "git push": "-o --push-option --repo --receive-pack",
        "git log, git show, git diff, git grep": "-S -G -e -n --grep --author",
        "git clean": "-e --exclude",
        "git checkout, git switch": "-b -B -c -C --create --orphan",
        "git worktree": "-b -B",
        "git restore": "-s --source",
        "gh, glab": "-t --title -b --body -R --repo -S --search --notes",
        "kubectl, oc": "-n --namespace --context --kubeconfig -l --selector -o --output -c --filename",
        "kubectl apply, kubectl delete, kubectl create": "-f -n --namespace --context -l -o -k",
        "helm": "-n --namespace --kube-context -f --values --set",
        "docker, podman": "-H --host --context --file -p --project-name --env-file --profile --name",
        "make": "-C -f --directory --file",
        "npm, pnpm, yarn, bun": "--prefix --filter -F -C --dir --cwd --workspace",
        "pip": "-r -c -i -e -t --index-url",
        "curl": "-X --request -H --header -d --data -o --output -u -A -w -F",
        "pytest": "-k -m -p",
        "kill, pkill, killall": "-s -signal",
        "mvn": "-f -pl -s",
        "gradle": "-x -p",
    }
)
"""Flags that take a value. After any other flag, the next word may be a value or an operand."""

ATTACHED = _sets({"git commit": "-u -S", "git status": "-u", "git merge, git rebase": "-S"})
"""Flags whose value, if they have one, is in the same word: `-uno` is not `-u -n -o`."""

ABBREVIATED = _sets(
    {
        "git reset": "--hard --soft --mixed --merge --keep",
        "git commit": "--no-verify --amend --all --allow-empty --no-gpg-sign --no-edit --signoff --dry-run",
        "git push": "--force --force-with-lease --force-if-includes --follow-tags --no-verify --delete"
        " --dry-run --mirror --tags --all --prune",
        "git clean, git checkout, git switch": "--force --dry-run",
        "git branch, git tag": "--delete --force",
        "git add": "--all --force --update --dry-run",
        "git merge, git rebase": "--no-verify --squash --interactive --abort",
        "rm, cp, chmod, chown": "--recursive --force --no-preserve-root",
        "sed": "--in-place",
    }
)
"""Long flags of programs that accept any unambiguous start of one, as in `git reset --har`."""

SWITCHES = frozenset(
    {"-v", "-q", "-y", "-g", "-r", "-s", "--silent", "--verbose", "--quiet", "--yes", "--global", "--force"}
    | {"--debug", "--recursive", "--rm", "--json", "--offline"}
)

SAME_FLAG = _pairs(
    {
        "rm, cp": "-R=-r --recursive=-r --force=-f",
        "chmod, chown": "--recursive=-R",
        "git commit": "-n=--no-verify -a=--all -S=--gpg-sign -s=--signoff",
        "git push": "-f=--force -n=--dry-run -d=--delete -u=--set-upstream",
        "git add": "-A=--all -f=--force -n=--dry-run -u=--update",
        "git clean": "--force=-f -n=--dry-run",
        "git branch, git tag": "--delete=-d --force=-f -D=-d+-f",
        "git checkout, git switch": "-f=--force",
        "git rebase": "-i=--interactive",
        "git pull": "-r=--rebase",
        "npm, pnpm, yarn, bun": "-g=--global -f=--force -D=--save-dev",
        "pip": "-U=--upgrade",
        "docker, podman": "-a=--all",
        "docker compose, podman compose": "-v=--volumes",
        "docker rm, docker rmi, docker system": "-f=--force -a=--all",
        "kubectl, oc": "-A=--all-namespaces",
        "curl": "-k=--insecure",
        "sed": "--in-place=-i",
        "pre-commit": "-a=--all-files",
        "make, rsync": "-n=--dry-run",
        "apt": "-y=--yes --assume-yes=--yes",
        "kill, pkill, killall": "-KILL=-9 -SIGKILL=-9",
        "jest, vitest": "-u=--updateSnapshot",
        "ansible-playbook": "--check=--dry-run -C=--dry-run",
        "aws": "--dryrun=--dry-run",
    }
)

SAME_WORD = _pairs(
    {
        "npm": "t=test i=install add=install un=uninstall rm=uninstall remove=uninstall"
        " run-script=run up=update",
        "pnpm, bun": "i=install rm=remove up=update",
        "kubectl, oc": "ns=namespace namespaces=namespace po=pod pods=pod deploy=deployment svc=service"
        " deployments=deployment services=service secrets=secret nodes=node persistentvolumeclaim=pvc",
        "helm": "delete=uninstall del=uninstall un=uninstall",
        "docker, podman": "remove=rm",
        "chmod": "0777=777 a+rwx=777 ugo+rwx=777",
        "rails": "g=generate c=console s=server",
    }
)

SAME_PROGRAM: dict[str, tuple[str, ...]] = {
    "apt-get": ("apt",),
    "docker-compose": ("docker", "compose"),
    "egrep": ("grep",),
    "fgrep": ("grep",),
    "gradlew": ("gradle",),
    "mvnw": ("mvn",),
    "py.test": ("pytest",),
    "django-admin": ("manage.py",),
}

LONG_FORMS: dict[tuple[str, ...], tuple[str, ...]] = {
    ("docker", "container", "rm"): ("rm",),
    ("docker", "container", "run"): ("run",),
    ("docker", "container", "kill"): ("kill",),
    ("docker", "container", "stop"): ("stop",),
    ("docker", "image", "push"): ("push",),
    ("docker", "image", "build"): ("build",),
    ("docker", "buildx", "build"): ("build",),
    ("docker", "image", "rm"): ("rmi",),
}

_WORDS = _sets(
    {
        "one dash": "terraform tofu terragrunt packer find go java mvn xcodebuild ffmpeg openssl vault kill"
        " pkill killall pwsh powershell Remove-Item",
        "any order": "make mvn gradle rake rails just task sbt rm rmdir mv cp chmod chown kill pkill killall"
        " dd cat curl wget ssh scp rsync psql mysql pytest ansible-playbook dropdb tox nox",
        "many operands": "install add rm remove uninstall delete push restart stop checkout restore",
        "text": "echo printf grep rg ag ack man which type whereis tldr help : test [",
        "runs alone": "pytest jest vitest mocha rspec phpunit tox nox mypy pyright tsc eslint flake8 make",
        "also words": "test type help file find install patch service env time watch sort diff tree date id"
        " top open code go task just kill source export set wait clear host touch head tail cut link less"
        " more sleep command exec true false stat black biome next serve coverage bundle",
        "known": "git gh glab hg svn jj hermes npm pnpm yarn bun deno pip pipx uv uvx poetry pdm pipenv conda"
        " cargo rustc rustup go gem composer dotnet swift mix java javac gcc g++ clang cmake ctest ninja"
        " bazel ruff isort pylint prettier oxlint rubocop pre-commit playwright cypress turbo nx vite webpack"
        " prisma alembic manage.py helm aws gcloud az pulumi vercel wrangler sqlite3 redis-cli mongosh"
        " apt apt-cache brew apk dnf yum pacman dpkg rpm snap systemctl journalctl pgrep pidof ps lsof"
        " ls cd pushd mkdir ln tee sed awk jq yq wc du df nl tr uniq tar zip unzip gzip fd bat vi vim nano"
        " realpath readlink basename dirname alias unalias unset read hash info whatis apropos locate"
        " sudo su doas nohup timeout nice xargs eval",
    }
)
ONE_DASH = _WORDS["one dash"]
"""Programs for which `-abc` is one flag."""
ANY_ORDER = _WORDS["any order"]
"""Programs whose operands are a list of targets, not a subcommand."""
MANY_OPERANDS = _WORDS["many operands"]
"""Subcommands that are followed by such a list."""
TAKES_TEXT = _WORDS["text"]
"""Programs whose arguments are text to print or to look up."""
RUNS_ALONE = _WORDS["runs alone"]
"""Programs that are usually started without arguments."""
ALSO_WORDS = _WORDS["also words"]
"""Programs whose names are common subcommands too, so that `tool test x` does not start `test`."""

SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "fish", "source", "."})
INTERPRETERS = SHELLS | {"python", "node", "ruby", "perl", "php", "tsx", "ts-node"}

_CONTAINER_FLAGS = (
    "-e --env -u --user -w --workdir -v --volume -p --publish --name --network --entrypoint --env-file"
    " --platform --mount -l --label -m"
)
LAUNCHERS = {
    "npx": "-p --package",
    "bunx": "",
    "pnpx": "",
    "npm exec": "-p --package",
    "npm x": "-p --package",
    "bun x": "",
    "corepack": "",
    "uv tool run": "--from --with -p --python",
    "xvfb-run": "-s --server-args -n --server-num -f -e -p -w",
    "c8": "-r --reporter",
    "nyc": "-r --reporter",
    "pnpm exec": "",
    "pnpm dlx": "",
    "yarn exec": "",
    "yarn dlx": "",
    "bundle exec": "",
    "hatch run": "-e",
    "rye run": "",
    "pixi run": "-e",
    "cross-env": "",
    "parallel": "-j",
}
"""Programs that start the command after their own flags, of which these take a value."""

REMOTE = {
    "ssh": "-i -p -l -o -F -J -L -R -D",
    **{f"{tool} {verb}": _CONTAINER_FLAGS for tool in ("docker", "podman") for verb in ("exec", "run")},
    **{f"docker compose {verb}": _CONTAINER_FLAGS for verb in ("exec", "run")},
}
"""The same, for those that first name a host or a container."""

STARTS_OTHERS = frozenset({"kubectl", "oc", "coverage"} | {key.split()[0] for key in (*LAUNCHERS, *REMOTE)})

_KNOWN = INTERPRETERS.union(STARTS_OTHERS, SAME_PROGRAM, *_WORDS.values())


def is_known(name: str) -> bool:
    """Whether this is a well-known program. One that is not may be a wrapper around one that is."""
    return name in _KNOWN or name.rstrip("0123456789.") in ("python", "pip")
