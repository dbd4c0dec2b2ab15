"""Telling a key or a password from a note that says where one is kept.

`masking` errs towards hiding, which costs a log nothing. Here a false alarm refuses someone's note, so
whatever it would hide gets a second look.
"""

import re
from collections.abc import Iterator, Sequence

from ..masking import mask_secrets
from .errors import NotebookError

WITHHELD = "<likely secret withheld>"

_MASK = "<key>"
_MAX_PER_LINE = 20
_WORD = re.compile(r"[^\W\d_]{1,15}(?:[ '’/-][^\W\d_]{1,15})*")
_VAULT = r"1password|bitwarden|lastpass|keepass\w*|dashlane|keychain|\w*vault|(?:password|secrets?) manager"
_REFERENCE = re.compile(
    rf"(?i:{_VAULT}|o?auth\d?|[2m]fa|s3|k8s)(?:[:/]\S*|['’]s)?"
    r"|\$\{?[A-Z][A-Z_]+\}?|[A-Z]+(?:_[A-Z]+\d?)+|<[A-Za-z_-]*>?|\[\[.*|\[[A-Za-z]+\]?|\{\{.*|[\W_xX]*"
    r"|(?:op|https?)://[^@?=]*|(?:~|\.\.?)?/[a-z_.-]+/[\w./-]*|\.env\S*|[\w.+-]+@[a-z-]+(?:\.[a-z]+)+"
    r"|\d{4}-\d\d(?:-\d\d)?|\d+[+-]?-?(?:days?|months?|chars?|characters?|digits?)"
)
# How a sentence about a password starts, as opposed to a password that happens to be a word.
_PROSE = re.compile(
    r"(?:a|an|the|in|on|at|by|via|from|with|same|see|ask|call|contact|check|use[sd]?|not?|none|never|n/a|tb[cd]"
    r"|unknown|kept|held|sent|set|reset|must|only|their|our|his|her|they|we|sso|yes|pending|\w{3,}ed"
    r"|available|rotate|change|request|look|get)(?![\w-])"
    rf"|\S+ (?:has|holds|keeps|knows|owns|will|sends|provides|manages)\b|(?:\S+ ){{0,2}}(?:{_VAULT})",
    re.IGNORECASE,
)
_PASSWORD_LABEL = re.compile(r"pass(?:word|wd|phrase|code)?\b|\bpwd\b", re.IGNORECASE)
_ASSIGNS = re.compile(r"(?:[:=]|--[\w-]+)\s*$")
_BOLD_LABEL = re.compile(r"(?<=\w)(?:\*\*|__|\*)(?=:)|(?<=:)(?:\*\*|__|\*)(?=\s)")
_TABLE_LABEL = re.compile(r"(?i)(password|passphrase|secret|token|key) ?\| ?(?=[^\s|]*\d)")
_SHORT_LABEL = re.compile(r"(?i)\b(?:pw|pass)(?= ?[:=] ?[^\s\d]+\d)")
_QUALIFIED = re.compile(
    r"(?i)\b(?:passw(?:or[dt])?|login)\b(?! (?:manager|policy|rules?|reset))"
    r"[^:=\n]{0,40}?(?:[:=]| [-–—] )\s{0,4}(?:\S{1,60} / )?"
    r"(?=\S{0,60}\d)(?=\S{0,60}[A-Za-z])(\S{6,200})\s*$"
)
_OTHER_KIND_OF_KEY = re.compile(r"(?i)(?:(?:primary|foreign|sort|partition|cache)_key|design token)\W*$")
_PIN = re.compile(
    r"\b(?:PIN|(?i:pin (?:code|number)|pin(?= ?[:=])|cv[vc]))(?: is | ?[:=] ?| )(\d{3,8})\b(?!-)"
)
_CARD = re.compile(
    r"(?<![\w+/-])(?:[45]\d{3}([ -]?)\d{4}\1\d{4}\1\d{4}|3[47]\d\d([ -]?)\d{6}\2\d{5})(?![\w-])"
)
_PRIVATE_KEY = re.compile(r"-----(BEGIN|END) [A-Z ]*PRIVATE KEY")
_KEY_BODY = re.compile(r"\s*(?:[A-Za-z0-9+/=]*|[\w-]+: .*)\s*")


def withheld(lines: Sequence[str]) -> list[str]:
    """The same lines, each likely secret replaced by `WITHHELD`."""
    result, in_key = [], False
    for line in lines:
        if mark := _PRIVATE_KEY.search(line):
            line, in_key = line[: mark.start()] + WITHHELD, mark[1] == "BEGIN"
        elif in_key and _KEY_BODY.fullmatch(line):
            line = WITHHELD if line.strip() else line
        else:
            in_key = False
            line = _without(line, list(dict.fromkeys(_secrets(line))))
        result.append(line)
    return result


def secret_lines(lines: Sequence[str]) -> list[int]:
    pairs = enumerate(zip(lines, withheld(lines), strict=True), 1)
    return [number for number, (line, shown) in pairs if line != shown]


def refuse_secrets(text: str, where: str) -> None:
    """The error says where the secret is, and does not repeat it."""
    if WITHHELD in text:
        message = (
            f"{where} holds {WITHHELD}, which would overwrite the real text. Edit the other lines singly."
        )
        raise NotebookError("invalid_op", message, reason="withheld_text", field=where)
    if found := secret_lines(text.splitlines()):
        message = (
            f"Line {found[0]} of {where} looks like a password, key or card number. Nothing was written."
            " Say where it is kept instead, such as the name of its entry in a password manager."
        )
        raise NotebookError("invalid_op", message, reason="likely_secret", field=where, line=found[0])


def _without(line: str, secrets: Sequence[str]) -> str:
    if not secrets:
        return line
    if len(secrets) > _MAX_PER_LINE or not all(secret in line for secret in secrets):
        return WITHHELD
    return re.sub("|".join(map(re.escape, sorted(secrets, key=len, reverse=True))), WITHHELD, line)


def _secrets(line: str) -> Iterator[str]:
    yield from _PIN.findall(line)
    yield from (found[0] for found in _CARD.finditer(line) if _has_check_digit(found[0]))
    plain = _BOLD_LABEL.sub("", line.replace(_MASK, "<>").replace(WITHHELD, "<>"))
    plain = _SHORT_LABEL.sub("password", _TABLE_LABEL.sub(r"\1: ", plain))
    # As in "Password for the portal: ..." and "Login: admin / ...". A login's lone value is a user name.
    found = _QUALIFIED.search(plain)
    is_password = found and (found[0][0] in "pP" or " / " in found[0])
    if found and is_password and "://" not in found[0] and _is_secret("password ", found[1], ""):
        yield found[1]
    for start, end in _hidden(plain):
        if _is_secret(plain[max(start - 80, 0) : start], plain[start:end], plain[end : end + 80]):
            yield plain[start:end]


def _hidden(line: str) -> Iterator[tuple[int, int]]:
    """The spans that masking would hide."""
    first, *rest = mask_secrets(line).split(_MASK)
    start = len(first)
    for number, kept in enumerate(rest, 1):
        end = len(line) - len(kept) if number == len(rest) else line.find(kept, start + 1)
        if end <= start:
            return
        yield start, end
        start = end + len(kept)


def _is_secret(before: str, value: str, after: str) -> bool:
    if before.endswith(("://", "://:")):
        return not _REFERENCE.fullmatch(value.rpartition(":")[2])
    bare = value.strip("\"'`()")
    if _REFERENCE.fullmatch(bare) or _OTHER_KIND_OF_KEY.search(before):
        return False
    is_word, assigned = _WORD.fullmatch(bare), _ASSIGNS.search(before)
    if not _PASSWORD_LABEL.search(before.lower().replace("password manager", "")):
        return not is_word and len(bare) >= (6 if assigned else 12)
    if is_word and value[0] in "\"'`":  # The name of an entry, if a vault is named too.
        return not re.search(_VAULT, before + after, re.IGNORECASE)
    return not (is_word and _PROSE.match(bare + after))


def _has_check_digit(number: str) -> bool:
    digits = [int(each) for each in reversed(number) if each.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
