"""Showing a footer that streaming hides.

Hermes's classic terminal prints a reply as it arrives, and never prints what a plugin makes of it. Messaging
gateways, the TUI and editors send the final text again, so they need nothing.
"""

import inspect
import sys
import threading
from collections.abc import Sequence
from typing import Any

from ...text import MARK
from ..hermes import dig

DELAY_SECONDS = 0.5
"""When the hook runs, the reply's last line is still in Hermes's buffer, and no hook follows its printing."""


def hides_footer(ctx: Any, platform: str) -> bool:
    if platform != "cli" or "hold_stream" in inspect.signature(ctx.register_hook).parameters:
        return False
    # The terminal has defaults of its own, so the shared configuration does not say whether it streams.
    streams = dig(getattr(sys.modules.get("cli"), "CLI_CONFIG", None), "display", "streaming")
    return bool(streams) and {"-Q", "--quiet", "-z", "--oneshot"}.isdisjoint(sys.argv)


class LateFooter:
    def __init__(self) -> None:
        self._lines: Sequence[str] = ()
        self._lock = threading.Lock()

    def schedule(self, lines: Sequence[str]) -> None:
        self._lines = lines
        threading.Timer(DELAY_SECONDS, self.show).start()

    def show(self) -> None:
        """Print the footer, unless that has been done."""
        with self._lock:
            lines, self._lines = self._lines, ()
        if lines:
            print(MARK, *(f"- {line}" for line in lines), sep="\n", file=sys.stderr, flush=True)
