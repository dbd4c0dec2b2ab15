"""Doing harm to every store, through the jobs' own functions, and checking what is left.

store         what a store promises, and the check of it
stores        each store's writes and reads
crowd         many processes at once
interruption  a kill, a full disk or a read-only folder in the middle of a write
damage        a file that is truncated, garbled or of a newer version
disk, child   the system calls of a write, and the processes that make them
run, tables   one row for each fault and store, and how they are shown
"""

from .run import Effort, run_faults
from .tables import failures, summary, summary_json

__all__ = ["Effort", "failures", "run_faults", "summary", "summary_json"]
