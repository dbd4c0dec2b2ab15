"""Say what a Bash command line does, without running any of it.

>>> script = scan("cd build && sudo rm -rf 'old files'")
>>> [command.name for command in script.commands]
['cd', 'sudo', 'rm']
>>> changes(script.commands[-1])
[Change(path='old files', kind='remove', recursive=True)]

Words lose their quotes but keep `~`, `$NAME`, `$(...)` and globs as written; `expand` fills in what it can.
Every branch, loop body and function body counts as run. Script files, aliases and whatever runs on
another machine (`ssh`, `docker exec`) are not followed.
"""

from .arguments import inline_code, named_paths
from .changes import changes
from .expansion import expand
from .folder import Folder
from .model import MAX_DEPTH, MAX_LENGTH, Change, Command, Gap, Redirect, Script
from .options import split
from .scanner import printed, scan
from .wrappers import folder_after

__all__ = [
    "MAX_DEPTH",
    "MAX_LENGTH",
    "Change",
    "Command",
    "Folder",
    "Gap",
    "Redirect",
    "Script",
    "changes",
    "expand",
    "folder_after",
    "inline_code",
    "named_paths",
    "printed",
    "scan",
    "split",
]
