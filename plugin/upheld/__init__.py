"""Upheld: tell your Hermes agents once, and it holds."""

__version__ = "0.1.0"
