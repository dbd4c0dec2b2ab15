"""The only code that knows Hermes: it turns hooks into events, and decisions into hook results."""

from .hooks import register

__all__ = ["register"]
