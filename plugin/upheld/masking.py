"""Recognising keys and passwords in text, so that they are not stored."""

import re

KEY_SHAPES = [
    (re.compile(shape), label)
    for shape, label in (
        (r"-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(?:-----END [A-Z ]*-----)?", "<key>"),
        (r"(?<=://)[^\s/@:]{1,100}:[^\s/@]{1,200}@", "<key>@"),
        (r"(?<![A-Za-z0-9])(?:sk|gsk|xai|hf|gh[pousr]|github_pat|xox[abp])[-_][\w*-]{16,}", "<key>"),
        (r"\b(?:AKIA[0-9A-Z]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)", "<key>"),
        (r"(?i)(?<=\bbearer )[\w.~+/=-]{16,}", "<key>"),
    )
]

_CREDENTIAL = (
    r"(?:pass(?:word|wd|phrase|code)|secret|token|credentials?|(?:api|access|private|secret)[ _-]?key)"
)
_VALUE = r"""(?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|[^\s"'`]*[^\s"'`.,;:?)])"""
_MORE_KEYS = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]*-----|\Z)"
    r"|(?<![A-Za-z0-9])(?:glpat-|npm_|pypi-|[rp]k_live_|whsec_|xapp-|xox[a-z]-|ya29\.|SG\.|dop_v1_)[\w.-]{16,}"
    r"|\bASIA[0-9A-Z]{16}|(?<!\d)\d{8,10}:[\w-]{35}|(?<=\bBasic )(?=[a-zA-Z]{0,60}[\d=])[A-Za-z0-9+/=]{12,}"
    r"|(?<=hooks\.slack\.com/services/)[\w/]+|(?<=/api/webhooks/)[\w/-]+|(?<=://:)[^\s/@]{1,200}(?=@)"
)
_ASSIGNED = re.compile(
    rf"""(?:(?:{_CREDENTIAL}|_key|_pass|\bpwd)["']? ?[:=] {{0,3}}|--{_CREDENTIAL} ){_VALUE}""", re.IGNORECASE
)
_STATED = re.compile(
    rf"{_CREDENTIAL} (?:(?:\S{{1,40}} ){{0,5}}?(?:is|was) (?:now )?)?{_VALUE}", re.IGNORECASE
)
_NAMES_CREDENTIAL = re.compile(rf"{_CREDENTIAL}|\bpin\b", re.IGNORECASE)
_ASKS_FOR_CREDENTIAL = re.compile(
    rf"\b(?:what(?: is|['’]s)|need|provide|send|give)\b[^.?\n]{{0,60}}(?:{_CREDENTIAL}|\bpin\b)",
    re.IGNORECASE,
)
_NOT_A_WORD = re.compile(r"[A-Za-z].*\d|\d.*[A-Za-z]|\w[!#$%&*+=@^]+\w|^\d+$|^[\"'`]")
_WORDS = re.compile(_VALUE)
_BARE_DECISION = re.compile(r"(?:yes|no|ok|okay|done|later|sent|skip|none)\W*", re.IGNORECASE)


def mask_secrets(text: str, *, answering: str = "") -> str:
    """`text` without keys and passwords. Names, addresses and paths stay: they tell answers apart.

    A bare password has no shape, so give the question that `text` is `answering`, if any.
    """
    text = _MORE_KEYS.sub("<key>", text.encode(errors="replace").decode())
    for pattern, label in KEY_SHAPES:
        text = pattern.sub(label, text)
    text = _STATED.sub(_masked_unless_a_word, _ASSIGNED.sub(_masked, text))
    if len(text.split()) == 1 and _ASKS_FOR_CREDENTIAL.search(answering):
        return text if _BARE_DECISION.fullmatch(text) else "<key>"
    return _WORDS.sub(_masked_unless_a_word, text) if _NAMES_CREDENTIAL.search(answering) else text


def _masked(found: re.Match[str]) -> str:
    return found.string[found.start() : found.start("value")] + "<key>"


def _masked_unless_a_word(found: re.Match[str]) -> str:
    return (
        _masked(found) if len(found["value"]) >= 6 and _NOT_A_WORD.search(found["value"][:200]) else found[0]
    )
