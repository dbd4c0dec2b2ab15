"""The folder that Hermes installs."""

from .upheld.host import register

__all__ = ["register"]
