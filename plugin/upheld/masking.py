"""The one list of what keys and passwords look like, so that the plugin and the harness store none."""

import re
from collections.abc import Callable
from functools import cache

# Each pattern matches the secret itself, or has it in the group `value`. They are applied in this order.
_SHAPES = (
    # Private keys, whole or cut off.
    r"-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z ]*-----|\Z)",
    # Keys that start with their issuer's mark.
    r"(?<![A-Za-z0-9])(?:glpat-|npm_|pypi-|[rp]k_live_|whsec_|xapp-|xox[a-z]-|ya29\.|SG\.|dop_v1_)[\w.-]{16,}",
    r"(?<![A-Za-z0-9])(?:sk|gsk|xai|hf|gh[pousr]|github_pat|xox[abp])[-_][\w*-]{16,}",
    r"\b(?:A[KS]IA[0-9A-Z]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)|(?<!\d)\d{8,10}:[\w-]{35}",
    # HTTP headers.
    r"(?<=\bBasic )(?=[a-zA-Z]{0,60}[\d=])[A-Za-z0-9+/=]{12,}|(?i:(?<=\bbearer )[\w.~+/=-]{16,})",
    # URLs and connection strings: webhooks, `user:password@`, and signatures.
    r"(?<=hooks\.slack\.com/services/)[\w/]+|(?<=/api/webhooks/)[\w/-]+",
    r"(?<=://:)[^\s/@]{1,200}(?=@)|(?<=://)[^\s/@:]{1,100}:[^\s/@]{1,200}(?=@)",
    r"""(?i)(?:AccountKey|[?&;](?:X-Amz-|X-Goog-)?Sig(?:nature)?|X-Amz-Signature)=(?P<value>[^\s&;"']+)""",
    # XML, as in `<password>x</password>`.
    r"(?i)<(?:password|passphrase|secret|token|api_?key)>(?P<value>[^<\n]{1,200})</",
    # Programs that take a password after a short flag.
    r"""\b(?:mysql\w{0,8}|mariadb) [^\n|;&]{0,200}?(?<= )-p(?P<value>'[^'\n]+'|"[^"\n]+"|\S+)""",
    r"""\b(?:(?:sshpass|(?:docker|podman|az|oc|registry) login)(?: [^\n|;&]{0,200}?)?? -p ?"""
    r"""|redis-cli(?: [^\n|;&]{0,200}?)?? -a )(?P<value>'[^'\n]+'|"[^"\n]+"|\S+)""",
    r"""\bcurl [^\n|;&]{0,300}?(?<= )(?:-u ?|--user[ =])['"]?[^\s:]{1,100}:(?P<value>[^\s'"]+)""",
)

_CREDENTIAL: str = (
    r"(?:pass(?:word|wd|phrase|code)|secret|token|credentials?|(?:api|access|private|secret)[ _-]?key)"
)
_VALUE = r"""(?P<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|[^\s"'`]*[^\s"'`.,;:?)])"""
# Most text has no label, no URL and no word as long as a key. The rest is compiled only for text that has.
_CUE = re.compile(
    r"pass|pwd|secret|token|credential|key|bearer |basic |://|hooks|sig=|signature=|mysql|mariadb|login|curl "
    r"|redis-cli|[\w.*-]{19}"
)
_compiled: Callable[[str], re.Pattern[str]] = cache(re.compile)

_ASSIGNED = rf"""(?i)(?:(?:{_CREDENTIAL}|_key|_pass|\bpwd)["']? ?[:=] {{0,3}}|--{_CREDENTIAL} ){_VALUE}"""
_STATED = rf"(?i){_CREDENTIAL} (?:(?:\S{{1,40}} ){{0,5}}?(?:is|was) (?:now )?)?{_VALUE}"
# "The password is swordfish": one word that ends its clause. A passphrase may have several.
_STATED_IN_WORDS = (
    r"(?i)\b(?:(?:user(?:name)?|login):? \S{1,60}(?:[,;]| and| /) password"
    r"|pass(?:word|wd|code|(?P<phrase>phrase))(?: (?:for|to|of|on|at)(?: \S{1,40}){1,4}?)?"
    r" (?:is|was|(?:(?:is|was|has been) )?(?:(?:re)?set|changed) to)(?: now| still| just)?) \*{0,2}"
    r"(?P<value>[^\W\d_][\w-]{3,60}(?(phrase)(?: [^\W\d_]{2,20}){0,7}?))"
    r"(?=\*{0,2}(?:[.,;!)]*(?:\n|$)|[.,;!)]+\s| \(| [-–—|] | (?:and|but|for|until|now)\b))"
)
# "The password swordfish was refused."
_TRIED = (
    r"(?i)\bpass(?:word|phrase|code) (?P<value>\S{4,200}) (?:(?:was|is|got) (?:not )?"
    r"(?:refused|rejected|denied|accepted|wrong|incorrect|invalid)|(?:did|does)(?: not|n't) work)"
)
# What is said of a password, and is hardly ever chosen as one.
_DESCRIBING_WORDS = (
    "absent again also always blank broken case-sensitive chosen common complex confidential correct current"
    " default different easy elsewhere empty enough fine forgotten given gone good hard held here hers hidden"
    " identical important incorrect insecure invalid kept known long lost mine none null obsolete okay"
    " optional ours out-of-date overdue personal present private public random ready reset right safe same"
    " secret secure sent short shown simple stale stolen strong theirs there true false unique unknown unsafe"
    " unset valid weak written wrong yours a an the in on at by with from not no only too very daily"
    " yearly online offline separate local internal somewhere anywhere nowhere manager policy rules fields"
    " weekly monthly field both knows has they he she we"
)
_DESCRIPTIONS = frozenset(_DESCRIBING_WORDS.split())
_DESCRIBING_ENDS = ("ed", "ing", "able", "ible", "ive", "ary", "ory", "less", "ally", "ely")
_NAMES_CREDENTIAL: str = rf"(?i){_CREDENTIAL}|\bpin\b"
_ASKS_FOR_CREDENTIAL: str = (
    rf"(?i)\b(?:what(?: is|['’]s)|need|provide|send|give)\b[^.?\n]{{0,60}}(?:{_CREDENTIAL}|\bpin\b)"
)
_NOT_A_WORD = r"[A-Za-z].*\d|\d.*[A-Za-z]|\w[!#$%&*+=@^]+\w|^\d+$|^[\"'`]"
_BARE_DECISION = r"(?i)(?:yes|no|ok|okay|done|later|sent|skip|none)\W*"


def may_hold_secret(text: str) -> bool:
    """False only if `mask_secrets` would find nothing in `text` alone."""
    return bool(_CUE.search(text.casefold()))


def mask_secrets(text: str, *, answering: str = "") -> str:
    """`text` without keys and passwords. Names, addresses and paths stay: they tell answers apart.

    A bare password has no shape, so give the question that `text` is `answering`, if any.
    """
    text = text.encode(errors="replace").decode()
    if may_hold_secret(text):
        for shape in _SHAPES:
            text = _compiled(shape).sub(_masked, text)
        text = _compiled(_TRIED).sub(_masked_unless_a_description, text)
        text = _compiled(_ASSIGNED).sub(_masked, text)
        text = _compiled(_STATED).sub(_masked_unless_a_word, text)
        text = _compiled(_STATED_IN_WORDS).sub(_masked_unless_a_description, text)
    if not answering or not _compiled(_NAMES_CREDENTIAL).search(answering):
        return text
    if len(text.split()) == 1 and _compiled(_ASKS_FOR_CREDENTIAL).search(answering):
        return text if _compiled(_BARE_DECISION).fullmatch(text) else "<key>"
    return _compiled(_VALUE).sub(_masked_unless_a_word, text)


def _masked(found: re.Match[str]) -> str:
    start, end = found.span("value" if "value" in found.re.groupindex else 0)
    return f"{found.string[found.start() : start]}<key>{found.string[end : found.end()]}"


def _masked_unless_a_word(found: re.Match[str]) -> str:
    is_odd = len(found["value"]) >= 6 and _compiled(_NOT_A_WORD).search(found["value"][:200])
    return _masked(found) if is_odd else found[0]


def _masked_unless_a_description(found: re.Match[str]) -> str:
    words = found["value"].lower().split()
    described = sum(word in _DESCRIPTIONS or word.endswith(_DESCRIBING_ENDS) for word in words)
    return found[0] if 2 * described >= len(words) else _masked(found)
