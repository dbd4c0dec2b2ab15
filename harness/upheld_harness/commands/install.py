"""`upheld install` and `upheld uninstall`"""

from pathlib import Path
from typing import Annotated

import typer

from ..console import show, show_json
from .options import Json

Home = Annotated[Path | None, typer.Option(help="The Hermes home. Default: $HERMES_HOME, then ~/.hermes.")]


def install(hermes_home: Home = None, as_json: Json = False) -> None:
    """Put the plugin into a Hermes home and its profiles, and enable it."""
    from ..install import default_home, install_plugin

    done = install_plugin(hermes_home or default_home())
    if as_json:
        show_json([{**vars(each), "home": str(each.home)} for each in done])
        return
    for each in done:
        show(f"{each.profile}: plugin {each.plugin}, {each.config} ({each.home})")
    if any(each.changed for each in done):
        show("New workers load it. Restart a running gateway or chat to load it there.")
        show("To check it: hermes upheld doctor")


def uninstall(hermes_home: Home = None, as_json: Json = False) -> None:
    """Take the plugin out of a Hermes home and its profiles. Its data and settings stay."""
    from ..install import data_folder, default_home, uninstall_plugin

    done = uninstall_plugin(root := hermes_home or default_home())
    if as_json:
        show_json([{**vars(each), "home": str(each.home)} for each in done])
        return
    for each in done:
        show(f"{each.profile}: plugin {each.plugin}, {each.config} ({each.home})")
    if data_folder(root).exists():
        show(f"Your rulings, rules and records stay in {data_folder(root)}.")
    if any(each.plugin == "removed" for each in done):
        show("Restart a running gateway or chat to unload it there.")
