"""A text file's characters. This is the one place in the harness that turns a file's bytes into text."""

import re
from pathlib import Path

from ..bundled import bundled
from ..console import note
from ..errors import InputError

MAX_FILE_BYTES = 256 << 20

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What Excel's plain "CSV" is on Windows and on a Mac. Each further code page makes a short file less certain.
_CODE_PAGES = ("cp1252", "cp1250", "mac-roman", "cp932", "gb18030", "cp949")
_REMEDY = "save it as UTF-8 (for a corpus, --encoding also works)"
_PACKED = {
    b"\x1f\x8b": "compressed with gzip; unpack it first",
    b"PK\x03\x04": "a zip archive or a workbook; unpack it, or save the sheet as CSV (UTF-8)",
    b"\xd0\xcf\x11\xe0": "a workbook; save the sheet as CSV (UTF-8)",
    b"SQLite format 3": "an SQLite database, not a text file",
}


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        # The manual's examples name corpora as a clone has them.
        copy = bundled("corpora") / path.name
        is_bundled = isinstance(error, FileNotFoundError) and copy.is_file()
        hint = f". The bundled corpus of that name is {copy}" if is_bundled else ""
        raise InputError(f"cannot be read ({error.strerror}){hint}", path) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MB; split it", path)
    return data


def decode(data: bytes, path: Path, encoding: str | None = None) -> str:
    """The text, with line feeds for line endings and no byte order mark."""
    import chardet

    if what := next((what for start, what in _PACKED.items() if data.startswith(start)), None):
        raise InputError(f"this is {what}", path)
    known = (*_UNICODE, *_CODE_PAGES)
    name = (
        encoding
        or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=known)["encoding"]
        or "utf-8"
    )
    try:
        text = data.decode(name)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"not valid {name.upper()}; {_REMEDY}", path, line) from None
    except (LookupError, UnicodeError):
        raise InputError(f"no encoding is named {name}; try utf-8, cp1252 or mac-roman") from None
    if not (encoding or name.lower().startswith("utf") or text.isascii()):
        word = re.findall(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)[0]
        note(f'{path}: not UTF-8, so read as {name}, which gives "{word}". If that is wrong, {_REMEDY}.')
    # Old Windows tools end a file with Ctrl-Z.
    text = re.sub("\r+\n?" if "\r\r\n" in text else "\r\n?", "\n", text).rstrip("\x1a\x00")
    return _unfenced(re.sub("(?m)^\ufeff+", "", text))


def _unfenced(text: str) -> str:
    """Models hand over a file inside a Markdown fence. Its lines are blanked, so line numbers still hold."""
    opening, body = re.match(r"\s*```\w*[ \t]*\n", text), text.rstrip()
    if not (opening and body.endswith("\n```")):
        return text
    return "\n" * opening[0].count("\n") + body[opening.end() : -len("```")]
