"""Whether a card's worker is still there. Boards are single-host, so its process is on this machine."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def is_alive(pid: int) -> bool:
    if sys.platform == "win32":  # There, os.kill would end the process rather than probe it.
        return True
    try:
        os.kill(pid, 0)
    except PermissionError:
        return True
    except (OSError, OverflowError):
        return False
    with suppress(OSError):  # A worker that nobody has reaped still takes signals.
        return not Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].startswith(b" Z")
    return True
