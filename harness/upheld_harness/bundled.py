"""Where the corpora, fixtures and plugin that ship with the harness are."""

from pathlib import Path
from typing import Literal


def bundled(name: Literal["corpora", "fixtures", "plugin"]) -> Path:
    """The folder in the checkout, or its copy inside an installed wheel."""
    package = Path(__file__).resolve().parent
    copy = package / "_bundled" / name
    return copy if copy.is_dir() else package.parent.parent / name
