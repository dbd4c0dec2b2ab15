"""Typing into a process through a pipe, which then stays open as a keyboard does."""

import array
import fcntl
import os
import termios
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

# Newer hosts take Enter within 50 ms of text for a pasted line break.
_PAUSE_SECONDS = 0.1
# Moves the cursor to where it already is. Once this is read, the text before it has been handled.
_END_KEY = b"\x05"
_CHUNK_BYTES = 4096


@contextmanager
def keyboard(entries: Sequence[str]) -> Iterator[int]:
    """The descriptor on which each entry arrives, followed by a pause and Enter."""
    reader, writer = os.pipe()
    closing = threading.Event()
    typist = threading.Thread(target=_type, args=(entries, reader, writer, closing), daemon=True)
    typist.start()
    try:
        yield reader
    finally:
        closing.set()
        typist.join()
        os.close(reader)
        os.close(writer)


def _type(entries: Sequence[str], reader: int, writer: int, closing: threading.Event) -> None:
    def press(keys: bytes) -> None:
        for start in range(0, len(keys), _CHUNK_BYTES):
            if not closing.is_set():
                os.write(writer, keys[start : start + _CHUNK_BYTES])
            while _unread(reader) and not closing.wait(0.01):
                pass

    for entry in entries:
        press(entry.encode())
        press(_END_KEY)
        closing.wait(_PAUSE_SECONDS)
        press(b"\r")


def _unread(reader: int) -> int:
    count = array.array("i", [0])
    fcntl.ioctl(reader, termios.FIONREAD, count)
    return count[0]
