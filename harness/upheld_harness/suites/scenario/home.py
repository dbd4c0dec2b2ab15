"""A throwaway Hermes home that calls nothing but the loopback provider."""

import json
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml
from pydantic import JsonValue

from .format import HOME

# Everything else in the caller's environment stays out: it may hold keys, proxies or another board.
_INHERITED = ("LANG", "LC_ALL", "TZ", "LD_LIBRARY_PATH")

_OFFLINE: dict[str, JsonValue] = {
    "auxiliary": {"title_generation": {"enabled": False}},
    "security": {"allow_lazy_installs": False, "tirith_enabled": False},
    "model_catalog": {"enabled": False},
    "lsp": {"enabled": False},
    "curator": {"enabled": False},
    "compression": {"enabled": False},
    "approvals": {"mode": "manual", "timeout": 1},
    "memory": {"nudge_interval": 0},
    "skills": {"creation_nudge_interval": 0},
    "display": {"busy_input_mode": "queue"},  # A line typed ahead waits its turn instead of interrupting.
    "agent": {"environment_probe": False},
    "platform_toolsets": {"cli": ["terminal", "file", "skills"]},
}

# With a fixed author and date, the same commits have the same hashes in every run.
_GIT = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "Sam Example"), ("EMAIL", "sam@example.org"), ("DATE", "1767268800 +0000"))
}


@dataclass(frozen=True)
class Home:
    folder: Path

    @property
    def root(self) -> Path:
        return self.folder / "hermes"

    def workspace(self, card: str) -> Path:
        return self.folder / "cards" / card

    def project(self, name: str) -> Path:
        """A scenario's folder. It is `~/NAME` to Hermes, so that a file can name it without a variable."""
        return self.root if name == HOME else self.folder / "user" / name

    def environment(self, hermes: Path) -> dict[str, str]:
        return {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            "PATH": os.pathsep.join([str(hermes.parent), os.environ.get("PATH", os.defpath)]),
            "HOME": str(self.folder / "user"),
            "TMPDIR": str(self.folder / "tmp"),
            "TMUX_TMPDIR": str(self.folder / "tmp"),
            "HERMES_HOME": str(self.root),
            "HERMES_BIN": str(hermes),
            "HERMES_KANBAN_CRASH_GRACE_SECONDS": "0",  # A killed worker's card is respawned at once.
            **_GIT,
            "GIT_CONFIG_NOSYSTEM": "1",
            # A kept home may lie inside someone's repository, which a scenario's `git push` must not find.
            "GIT_CEILING_DIRECTORIES": str(self.folder.parent),
            "COLUMNS": "400",  # Hermes breaks lines at this width, and a phrase could fall apart there.
            "NO_COLOR": "1",
            "PYTHONUTF8": "1",
        }

    def create(
        self,
        *,
        url: str,
        key: str,
        model: str,
        version: str | None = None,
        profiles: Sequence[str] = (),
        settings: Mapping[str, JsonValue] | None = None,
        kanban: Mapping[str, JsonValue] | None = None,
    ) -> None:
        """Lay out the home without the plugin. `settings` are the plugin's, by dotted name."""
        endpoint = {"provider": "custom", "default": model, "base_url": url, "api_key": key}
        config: dict[str, object] = {"model": {**endpoint, "context_length": 128_000}, **_OFFLINE}
        if kanban:
            config["kanban"] = dict(kanban)
        jobs: dict[str, dict[str, JsonValue]] = {}
        for name, value in (settings or {}).items():
            job, _, setting = name.partition(".")
            jobs.setdefault(job, {})[setting] = value
        if jobs:
            config["plugins"] = {"entries": {"upheld": {"settings": jobs}}}
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in ("user", "tmp"):
            (self.folder / name).mkdir()
        # A worker's shell is a login shell, which resets PATH and would lose `hermes`.
        (self.folder / "user" / ".profile").write_text('export PATH="${HERMES_BIN%/*}:$PATH"\n')
        (self.folder / "user" / ".gitconfig").write_text("[init]\n\tdefaultBranch = main\n")
        for home in (self.root, *(self.root / "profiles" / name for name in profiles if name != "default")):
            home.mkdir(parents=True, exist_ok=True)
            (home / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
            (home / ".no-bundled-skills").touch()  # Or each start would copy or compare them all.
            # These two look-ups have no setting, but a fresh cache stops them.
            checked = {"ts": time.time(), "behind": 0, "rev": None, "ver": version}
            (home / ".update_check").write_text(json.dumps(checked))
            (home / "models_dev_cache.json").write_text(json.dumps({"none": {"models": {}}}))
