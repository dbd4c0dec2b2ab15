"""The suite in the registry."""

from ..labelled import entry_for
from . import SUITE

ENTRY = entry_for(SUITE, baseline="Exit codes alone")
