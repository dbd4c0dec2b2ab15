"""A text file's characters, whichever way it was saved."""

import codecs
import re
from pathlib import Path

from ..console import note
from ..errors import InputError

MAX_FILE_BYTES = 256 << 20

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UTF8_SEQUENCE = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_FOREIGN_RUN = re.compile(rb"[\x80-\xff]{4}")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MB; split it", path)
    return data


def decode(data: bytes, path: Path) -> str:
    """The text, with line feeds for line endings and no byte order mark."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = _as_western(data, path) if encoding == "utf-8" else ""
        if not text:
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(f"not valid {encoding.upper()}; save the file as UTF-8", path, line) from None
    # Old Windows tools end a file with Ctrl-Z.
    text = re.sub("\r+\n?" if "\r\r\n" in text else "\r\n?", "\n", text).rstrip("\x1a\x00")
    return re.sub("(?m)^\ufeff+", "", text)


def _unmarked(data: bytes) -> str:
    start = data[:200]
    if start.count(0) > len(start) // 4:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8"


def _as_western(data: bytes, path: Path) -> str:
    """Excel's plain "CSV" is Windows-1252. Damaged UTF-8, or another code page, is not guessed at."""
    if _UTF8_SEQUENCE.search(data) or _FOREIGN_RUN.search(data):
        return ""
    try:
        text = data.decode("cp1252")
    except UnicodeDecodeError:
        return ""
    note(f"{path}: not UTF-8, so read as Windows-1252")
    return text
