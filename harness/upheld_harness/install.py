"""Putting the bundled plugin into a Hermes home and its profiles, and taking it out again."""

import copy
import io
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import yaml
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from upheld.storage.owners import BoardOwners, ProfileOwners

from .bundled import bundled
from .errors import InputError

NAME = "upheld"
_NOT_COPIED = ("__pycache__", "node_modules", ".git")
_SECTION = re.compile(rf"^plugins:\n +enabled:\n +- {NAME}\n", re.MULTILINE)
_BROKEN = "Nothing was changed; fix the file and try again."


@dataclass(frozen=True)
class Installed:
    profile: str
    home: Path
    plugin: Literal["installed", "updated", "unchanged"]
    config: Literal["enabled", "already enabled"]

    @property
    def changed(self) -> bool:
        return self.plugin != "unchanged" or self.config == "enabled"


@dataclass(frozen=True)
class Uninstalled:
    profile: str
    home: Path
    plugin: Literal["removed", "not installed"]
    config: Literal["disabled", "not enabled"]


Change = Callable[[Any, Path], bool]
"""Changes a loaded config in place, and returns whether there was anything to change."""


def default_home() -> Path:
    """The Hermes root. Boards are shared, so the whole root is meant even inside one of its profiles."""
    if named := os.environ.get("HERMES_HOME", "").strip():
        home = Path(named).expanduser()
        return home.parent.parent if home.parent.name == "profiles" else home
    home = Path.home() / ".hermes"
    if not home.is_dir():
        raise InputError("no Hermes home here. Run `hermes` once, or name one with --hermes-home.", home)
    return home


def install_plugin(root: Path, source: Path | None = None) -> list[Installed]:
    """Install or upgrade in `root` and each profile. No ruling or rule is changed."""
    source = source or bundled("plugin")
    homes = _homes(root := root.expanduser())
    # Every home is checked before any is changed, so that a refusal leaves no half-installed board.
    configs = [_changed_config(home / "config.yaml", _enable) for _, home in homes]
    for _, home in homes:
        _check_replaceable(home / "plugins" / NAME)
    done = []
    for (profile, home), config in zip(homes, configs, strict=True):
        plugin = _copy_plugin(source, home)
        if config is not None:
            _replace_file(home / "config.yaml", config)
        done.append(Installed(profile, home, plugin, "already enabled" if config is None else "enabled"))
    _tie_data_to_owners(root)
    return done


def uninstall_plugin(root: Path) -> list[Uninstalled]:
    """Undo `install_plugin`. Rulings, rules, client records and settings stay, for a later install."""
    if not (root := root.expanduser()).exists():
        raise InputError("no such folder", root)
    homes = _homes(root)
    configs = [_changed_config(home / "config.yaml", _disable) for _, home in homes]
    for _, home in homes:
        _check_replaceable(home / "plugins" / NAME)
    done = []
    for (profile, home), config in zip(homes, configs, strict=True):
        if config is not None:
            _replace_file(home / "config.yaml", config)
        plugin = _remove_plugin(home / "plugins" / NAME)
        done.append(Uninstalled(profile, home, plugin, "not enabled" if config is None else "disabled"))
    return done


def data_folder(root: Path) -> Path:
    return _boards_root(root) / "plugin-data" / NAME


def _boards_root(root: Path) -> Path:
    return Path(os.environ.get("HERMES_KANBAN_HOME", "").strip() or root).expanduser()


def _homes(root: Path) -> list[tuple[str, Path]]:
    if root.exists() and not root.is_dir():
        raise InputError("not a folder, so it cannot be a Hermes home", root)
    profiles = sorted(path for path in root.glob("profiles/[!.]*") if path.is_dir())
    return [("default", root), *((path.name, path) for path in profiles)]


def _tie_data_to_owners(root: Path) -> None:
    """The plugin does this when it first runs, but a profile could be renamed before that."""
    if _boards_root(root) == root:  # Otherwise the variable may be meant for another home.
        for owners in (BoardOwners, ProfileOwners):
            owners(data_folder(root), root).settle()  # `doctor` reports what this could not do.


def _remove_plugin(target: Path) -> Literal["removed", "not installed"]:
    if not os.path.lexists(target):
        return "not installed"
    # Moved out first, so that a starting worker cannot load half of it. Of a link, only the link goes.
    with tempfile.TemporaryDirectory(prefix=".upheld-", dir=target.parent.resolve().parent) as staging:
        target.rename(Path(staging, "old"))
    return "removed"


def _check_replaceable(target: Path) -> None:
    if not target.exists() or (target.is_dir() and not any(target.iterdir())):
        return
    try:
        ours = yaml.safe_load((target / "plugin.yaml").read_bytes())["name"] == NAME
    except (OSError, yaml.YAMLError, KeyError, TypeError):
        ours = (target / NAME / "__init__.py").is_file()
    if not ours:
        raise InputError("holds something other than this plugin. Move it away and try again.", target)


def _contents(folder: Path) -> dict[Path, bytes]:
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {name: (folder / name).read_bytes() for name in files if set(name.parts).isdisjoint(_NOT_COPIED)}


def _copy_plugin(source: Path, home: Path) -> Literal["installed", "updated", "unchanged"]:
    target = home / "plugins" / NAME
    if target.is_dir() and _contents(target) == _contents(source):
        return "unchanged"
    existed = os.path.lexists(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    # Staged outside plugins/, where a starting worker could load half a copy.
    with tempfile.TemporaryDirectory(prefix=".upheld-", dir=target.parent.resolve().parent) as staging:
        new, old = Path(staging, "new"), Path(staging, "old")
        shutil.copytree(source, new, ignore=shutil.ignore_patterns(*_NOT_COPIED))
        try:
            if existed:
                target.rename(old)  # Of a link, only the link goes: it may lead to someone's checkout.
            new.rename(target)
        except BaseException:
            if os.path.lexists(old) and not os.path.lexists(target):
                old.rename(target)
            raise
    return "updated" if existed else "installed"


def _changed_config(path: Path, change: Change) -> bytes | None:
    """The config after the change, or None if it needs none."""
    try:
        original = path.read_bytes().decode() if path.exists() else ""
        text = original.removeprefix("\ufeff").replace("\r\n", "\n")
        wanted = yaml.safe_load(text)  # PyYAML is what Hermes reads it with.
        wanted = _unshared({} if wanted is None else wanted)
        if not change(wanted, path):
            return None
        edited = _edit(text, path, change)
        if (yaml.safe_load(edited) or {}) != wanted:
            by_hand = f"Add {NAME} to" if change is _enable else f"Remove {NAME} from"
            raise InputError(f"cannot be edited safely. {by_hand} plugins.enabled and try again.", path)
    except UnicodeDecodeError:
        raise InputError(f"not UTF-8 text. {_BROKEN}", path) from None
    except (yaml.YAMLError, YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or type(error).__name__
        if str(problem).startswith("found duplicate key"):
            problem = "a key appears twice"  # ruamel's own words quote the values, which may be secrets.
        raise InputError(f"not valid YAML ({problem}). {_BROKEN}", path, mark and mark.line + 1) from None
    bom = "\ufeff" if original.startswith("\ufeff") else ""
    return (bom + (edited.replace("\n", "\r\n") if "\r\n" in original else edited)).encode()


def _unshared(config: Any) -> Any:
    """With its own copy of the plugin lists, so that an edit which spreads through an alias shows."""
    if isinstance(config, dict) and "plugins" in config:
        return {**config, "plugins": copy.deepcopy(config["plugins"])}
    return config


def _enable(config: Any, path: Path) -> bool:
    """Enable the plugin in a loaded config. Returns whether that changed it."""
    if not isinstance(config, dict):
        raise InputError(f"should hold a mapping of settings. {_BROKEN}", path)
    if config.get("plugins") is None:
        config["plugins"] = {}
    plugins = config["plugins"]
    if not isinstance(plugins, dict):
        raise InputError(f"`plugins` should be a mapping. {_BROKEN}", path)
    for key in ("enabled", "disabled"):
        if not isinstance(plugins.get(key), list | None):
            raise InputError(f"`plugins.{key}` should be a list. {_BROKEN}", path)
    if plugins.get("enabled") is None:
        plugins["enabled"] = []
    enabled, disabled = plugins["enabled"], plugins.get("disabled") or []
    changed = NAME not in enabled or NAME in disabled
    if NAME not in enabled:
        # First, because a comment after the list hangs on its last item and would end up above a new one.
        enabled.insert(0, NAME)
    while NAME in disabled:
        _remove_keeping_comment(plugins, "disabled")
    return changed


def _disable(config: Any, path: Path) -> bool:
    plugins = config.get("plugins") if isinstance(config, dict) else None
    if not isinstance(plugins, dict) or not isinstance(plugins.get("enabled"), list):
        return False
    if plugins == {"enabled": [NAME]}:  # Installing added the whole section.
        del config["plugins"]
        return True
    changed = NAME in plugins["enabled"]
    while NAME in plugins["enabled"]:
        _remove_keeping_comment(plugins, "enabled")
    return changed


def _remove_keeping_comment(plugins: Any, key: str) -> None:
    names = plugins[key]
    index = names.index(NAME)
    comment = names.ca.items.get(index, [None])[0] if hasattr(names, "ca") else None
    del names[index]
    if comment is not None and (lines := comment.value.strip()):
        plain = "\n".join(line.strip().removeprefix("#").strip() for line in lines.splitlines())
        plugins.yaml_set_comment_before_after_key(key, before=plain, indent=plugins.lc.col)


def _edit(text: str, path: Path, change: Change) -> str:
    editor = YAML()
    editor.preserve_quotes = True
    editor.width = 1_000_000
    nested = re.search(r"^[^\s#].*:[ \t]*\n( +)[^\s#-]", text, re.MULTILINE)
    listed = re.search(r"^( *)[^\s#-].*:[ \t]*\n\1( *)- ", text, re.MULTILINE)
    offset = len(listed[2]) if listed else 2
    editor.indent(mapping=len(nested[1]) if nested else 2, sequence=offset + 2, offset=offset)
    if null := re.search(r": (null|~)$", text, re.MULTILINE):
        spelling = null[1]
        editor.Representer = type("Representer", (editor.Representer,), {})
        editor.Representer.add_representer(
            type(None), lambda writer, _: writer.represent_scalar("tag:yaml.org,2002:null", spelling)
        )
    config = editor.load(text)
    if change is _disable and config["plugins"] == {"enabled": [NAME]} and _SECTION.search(text):
        return _SECTION.sub("", text)  # Every other byte stays as it is.
    if config is None or ("plugins" not in config and not config.fa.flow_style() and "\n..." not in text):
        # Appending leaves every existing byte as it is.
        ending = "" if not text or text.endswith("\n") else "\n"
        return f"{text}{ending}plugins:\n  enabled:\n{' ' * (offset + 2)}- {NAME}\n"
    change(config, path)
    written = io.StringIO()
    editor.dump(config, written)
    return written.getvalue()


def _replace_file(path: Path, content: bytes) -> None:
    """Replace a file at once, keeping its permissions and any link that leads to it."""
    path = path.resolve()
    with tempfile.TemporaryDirectory(prefix=".upheld-", dir=path.parent) as staging:
        new = Path(staging, path.name)
        new.write_bytes(content)
        new.chmod(path.stat().st_mode if path.exists() else 0o600)
        if path.exists() and os.name == "posix" and os.geteuid() == 0:
            os.chown(new, path.stat().st_uid, path.stat().st_gid)
        new.replace(path)
