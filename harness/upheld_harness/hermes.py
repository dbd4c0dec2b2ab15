"""Finding the Hermes executable."""

import os
import shutil
import sys
from pathlib import Path

from .errors import InputError

HOW_TO_GET = (
    "Install it beside upheld with `pip install hermes-agent==0.19.0` (the `hermes` extra; it needs "
    "Python below 3.14), or name an executable with --hermes PATH."
)


def find_hermes(given: Path | None = None) -> Path:
    """The given executable, else the one beside `upheld`, else the one on PATH."""
    if given is not None:
        if not (given.is_file() and os.access(given, os.X_OK)):
            raise InputError(f"no Hermes executable here. {HOW_TO_GET}", given)
        return given.absolute()
    found = shutil.which("hermes", path=Path(sys.executable).parent) or shutil.which("hermes")
    if found is None:
        raise InputError(f"Hermes Agent was not found. {HOW_TO_GET}")
    return Path(found).absolute()
