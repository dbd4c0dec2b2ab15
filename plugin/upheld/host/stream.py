"""Showing a footer that streaming hides.

Hermes's classic terminal prints a reply as it arrives, and never prints what a plugin makes of it. Messaging
gateways, the TUI and editors send the final text again, so they need nothing.
"""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..text import MARK
from .hermes import Hermes, already_imported, dig, worker_task
from .job import Job, Turn

DELAY_SECONDS = 0.5
"""When the hook runs, the reply's last line is still in Hermes's buffer, and no hook follows its printing."""

Transform = Callable[..., str | None]


def _streams(platform: object) -> bool:
    # The terminal has defaults of its own, so the shared configuration does not say whether it streams.
    streams = dig(already_imported("CLI_CONFIG"), "display", "streaming")
    quiet = not {"-Q", "--quiet", "-z", "--oneshot"}.isdisjoint(sys.argv)
    return platform == "cli" and bool(streams) and not quiet and not worker_task()


class LateFooter(Job):
    """The classic terminal has one session, so there is at most one footer waiting."""

    def __init__(self, hermes: Hermes) -> None:
        super().__init__(hermes)
        self._text = ""
        self._lock = threading.Lock()

    def around(self, transform: Transform) -> Transform:
        def printing(**given: Any) -> str | None:
            reply = transform(**given)
            if reply and _streams(given.get("platform")):
                self._text = f"{MARK}\n" + reply.rpartition(f"\n{MARK}\n")[2]
                with suppress(RuntimeError):  # No thread to spare; the next turn or the exit prints it.
                    threading.Timer(DELAY_SECONDS, self._show).start()
            return reply

        return printing

    def context(self, turn: Turn) -> None:
        self._show()

    def end(self, session_id: str, platform: str) -> None:
        self._show()

    def _show(self) -> None:
        with self._lock:
            text, self._text = self._text, ""
        if text:
            print(text, file=sys.stderr, flush=True)
