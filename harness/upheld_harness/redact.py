"""Taking what identifies a machine or a person out of text that will be shared."""

import getpass
import re
import socket
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import JsonValue

from upheld.masking import mask_secrets

# Where a path can begin: not inside a longer one or after a label, but after a line break escaped in JSON.
_PATH_START = r"(?:(?<![\w.])(?<!<sandbox>)|(?<=\\[nt]))"
_SHAPES = [
    (re.compile(shape), label)
    for shape, label in (
        (r"[\w.+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b", "<email>"),
        (_PATH_START + r"(?:/home|/Users|[A-Z]:\\+Users)[/\\]+[^\s/\\\"']+", "<home>"),
    )
]


class Redactor:
    """Replaces this machine's paths and name, and whatever looks like a key or an e-mail address."""

    def __init__(self, known: Mapping[str, str] | None = None) -> None:
        """`known` maps further exact texts, such as a key in use, to the labels that replace them."""
        folders = {Path(tempfile.gettempdir()): "<tmp>", Path.home(): "<home>", Path(sys.prefix): "<python>"}
        exact = {re.escape(text): label for text, label in (known or {}).items() if text}
        local = {
            rf"{_PATH_START}{re.escape(str(spelling))}(?![\w-])": label
            for folder, label in folders.items()
            for spelling in (folder, folder.resolve())
            if spelling.name
        }
        host = socket.gethostname()
        names = {
            rf"(?:(?<![\w<-])|(?<=\\n)){re.escape(name)}(?![\w-])": "<host>"
            for name in (host, host.partition(".")[0])
            if name and name != "localhost"
        }
        with suppress(KeyError, OSError):
            # Only as a whole JSON value, such as a ruling's author: many logins are ordinary words.
            names[rf'(?<=": "){re.escape(getpass.getuser())}(?=")'] = "<user>"
        # Longest first, so that a folder is replaced before the one that holds it; and the host last,
        # because it can be part of an address.
        self._before_keys = [*_longest_first(exact), *_longest_first(local)]
        self._after_keys = [*_SHAPES, *_longest_first(names)]

    def text(self, text: str) -> str:
        text = text.encode(errors="replace").decode()  # A lone surrogate could not be written.
        return _replaced(self._after_keys, mask_secrets(_replaced(self._before_keys, text)))

    def data(self, value: JsonValue) -> JsonValue:
        """Every string inside a JSON value, apart from the names of its fields."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list):
            return [self.data(item) for item in value]
        if isinstance(value, dict):
            return {key: self.data(item) for key, item in value.items()}
        return value


def _replaced(rules: list[tuple[re.Pattern[str], str]], text: str) -> str:
    for pattern, label in rules:
        text = pattern.sub(label, text)
    return text


def _longest_first(labels: Mapping[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), labels[pattern]) for pattern in sorted(labels, key=len, reverse=True)]
