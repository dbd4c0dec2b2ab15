"""Tables in a project's Markdown pages, made from its runs, and the check that nothing has drifted.

markers  where a page asks for a table, and what it asks for
tables   the text of that table
figure   precision against recall, as an image
pages    finding the pages, and writing them
rerun    making a stored run again
drift    the check
"""

from .drift import find_drift
from .pages import regenerate
from .rerun import rerun_evidence

__all__ = ["find_drift", "regenerate", "rerun_evidence"]
