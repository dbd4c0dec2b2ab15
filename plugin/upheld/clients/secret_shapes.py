"""Telling a key or a password from a note that says where one is kept.

`masking` errs towards hiding, which costs a log nothing. Here a false alarm refuses someone's note, so
whatever it would hide gets a second look.
"""

import re
from collections.abc import Iterator, Sequence

from ..masking import mask_secrets

_MASK = "<key>"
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
_PASSWORD_LABEL: re.Pattern[str] = re.compile(r"pass(?:word|wd|phrase|code)?\b|\bpwd\b", re.IGNORECASE)
_ASSIGNS = re.compile(r"(?:[:=]|--[\w-]+)\s*$")
_BOLD_LABEL = re.compile(r"(?<=\w)(?:\*\*|__|\*)(?=:)|(?<=:)(?:\*\*|__|\*)(?=\s)")
_TABLE_LABEL = re.compile(r"(?i)(password|passphrase|secret|token|key) ?\| ?(?=[^\s|]*\d)")
_SHORT_LABEL = re.compile(r"(?i)\b(?:pass(?= ?[:=] ?[^\s\d]+\d)|(?:pw|passwort)(?= ?[:=]))")
_QUALIFIED = re.compile(
    r"(?i)\b(?:passw(?:or[dt])?|login)\b(?! (?:manager|policy|rules?|reset))"
    r"[^:=\n]{0,40}?(?:[:=]| [-–—] )\s{0,4}(?:\S{1,60} / )?"
    r"(?=\S{0,60}\d)(?=\S{0,60}[A-Za-z])(\S{6,200})\s*$"
)
_OTHER_KIND_OF_KEY = re.compile(r"(?i)(?:(?:primary|foreign|sort|partition|cache)_key|design token)\W*$")
_PIN = re.compile(
    r"\b(?:PIN|(?i:pin (?:code|number)|pin(?= ?[:=])|cv[vc]|(?:alarm|door|gate|safe) code))"
    r"(?: is | ?[:=] ?| )(\d{3,8})\b(?!-)"
)
_CARD = re.compile(
    r"(?<![\w+/-])(?:[45]\d{3}([ -]?)\d{4}\1\d{4}\1\d{4}|3[47]\d\d([ -]?)\d{6}\2\d{5})(?![\w-])"
)
_PASSWORD_HEADING: re.Pattern[str] = re.compile(r"(?i)(?:\w+ )?(?:pass(?:word|phrase|code)|pwd?)")


def secrets_in(line: str) -> Iterator[str]:
    yield from _PIN.findall(line)
    yield from (found[0] for found in _CARD.finditer(line) if _has_check_digit(found[0]))
    plain = _BOLD_LABEL.sub("", line.replace(_MASK, "<>"))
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


def password_columns(line: str) -> list[int]:
    """Which cells of a table's heading row stand over passwords."""
    return [at for at, cell in enumerate(_cells(line)) if _PASSWORD_HEADING.fullmatch(cell)]


def secrets_under(line: str, columns: Sequence[int]) -> Iterator[str]:
    for at, cell in enumerate(_cells(line)):
        if at in columns and cell and _is_secret("password: ", cell.split()[0], cell[len(cell.split()[0]) :]):
            yield cell


def secret_alone(line: str) -> Iterator[str]:
    """For the line after a bare label. Only a lone value counts: a list of notes may follow as well."""
    value = line.strip().removeprefix("- ").strip()
    if len(value.split()) == 1 and value[-1] != ":" and _is_secret("password: ", value, ""):
        yield value


def _cells(line: str) -> list[str]:
    return [cell.strip(" *") for cell in line.strip().removeprefix("|").split("|")]
