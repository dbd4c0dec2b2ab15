"""The functions that `upheld_harness` exports. docs/python.md shows them at work.

running  making a run
reading  figures from one
"""

__all__: list[str] = []
