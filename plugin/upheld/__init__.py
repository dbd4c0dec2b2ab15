"""Upheld: tell your Hermes agents once, and it holds.

`host` is the only package that knows Hermes. `rulings` is the job; `shell`, `storage` and `text` serve it.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
