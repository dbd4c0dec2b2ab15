"""A slash command's arguments are prose, so they are never split as a shell would split them."""

import re


def first_word(text: str) -> tuple[str, str]:
    first, rest, *_ = [*text.split(None, 1), "", ""]
    return first, rest.strip()


def last_flags(
    text: str, valued: tuple[str, ...] = (), switches: tuple[str, ...] = ()
) -> tuple[str, dict[str, str]]:
    """The prose, and the known flags at its end. Any other `--word` is part of the prose."""
    with_value = re.compile(rf"(?:^|\s)--({'|'.join(('board', *valued))})(?:=|\s+)(\S+)$")
    switch = re.compile(rf"(?:^|\s)--({'|'.join(switches) or '(?!)'})()$")
    flags = {}
    while flag := switch.search(text) or with_value.search(text):
        flags[flag[1]] = flag[2]
        text = text[: flag.start()].rstrip()
    return text, flags


def unquoted(text: str) -> str:
    """Quotation marks let a text end in something that looks like a flag."""
    text = text.strip()
    return text[1:-1] if re.fullmatch('"[^"]+"|“[^“”]+”', text) else text
