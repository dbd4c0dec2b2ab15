"""Quoted text must reach a rule as it was typed, whatever words and punctuation it holds.

So its characters are moved to a private range of Unicode, where no pattern of the grammar sees them.
"""

import re

_BASE = 0xF0000
QUOTE = "`[\U000f0000-\U0010ffff]+`"
"""A pattern for one hidden quotation."""

_PRIVATE = re.compile("[\U000f0000-\U0010ffff]")
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("‘’‚ʼ´", "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("‐‑−", "-") | {"\u00a0": " "}
)
# Quotations, then a /regex/, then names whose "!" is no exclamation.
_QUOTED = re.compile(
    r"""`+([^`\n]+)`+|(?<![\w=(])"([^"\n]+)"(?!\w)|(?<![\w=(])'([^'\n]+)'(?!\w)"""
    r"|(?<!\S)(/(?! )(?=[^/\n]*(?:[\\^$|(\[+?]|\.\*| [^/\n]*[^/\s]/))(?:\\.|[^/\n\\])+/i?)(?=[\s.,;]|$)"
    r"|(?<!\S)((?:dbg|e?println|panic|todo|unimplemented|unreachable|try|as|!)!)(?=[\s.,;]|$)"
)
_SPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"(?<!\S)[—–](?=[a-z])", "--"),  # A phone turns two hyphens into a dash.
        # Markdown, as rules are pasted from AGENTS.md: emphasis, a wrapped line, a bullet or a number.
        (r"(?<!\S)\*\*(?=[a-z`])(.+?)(?<![/*\s])\*\*(?![\w/])|(?<!\S)\*([a-z]+)\*(?= )", r"\1\2"),
        (r"(?<![.:!;])\n +(?![-*•] |\d+\. )|(?<=,)\n", " "),
        (r"^(?:(?:[-*•+]|\d+[.)]|[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?) +)+", ""),
        (r"(?<=`)/(?=`)", " or "),
        (r"([./`]\w*):$", r"\1"),
        (r"^(?:critical|warning|caution)[:!] ", ""),
        (r"^(never|do not|don'?t|avoid): ", r"\1 "),
        (r"\b(?:can'?t|cannot)\b", "can not"),
        (r"\b(do|does|must|should|is|are)n'?t\b", r"\1 not"),
        (r"\b(it|that|there)'s\b", r"\1 is"),
        (r"\b(you|they|we)'re\b", r"\1 are"),
        (r"\b(i|you|we)'ve\b", r"\1 have"),
        (r"\b(i|we)'d\b", r"\1 would"),
        (r"\b(i|you|we)'ll\b", r"\1 will"),
        (r"\bi'm\b", "i am"),
        (r"(?<!\S)w/o(?!\S)", "without"),
        (r"(?<!\S)w/(?!\S)", "with"),
        (r"(?<!\S)(?:pls|plz)\b", "please"),
        (r"(?<!\S)u(?!\S)", "you"),
        (r"(?<!\S)(?:&|and/or)(?!\S)", "or"),
        (r"\bnever,? (?:ever,? |never,? )+", "never "),
        (r"\bunder no circumstances(?: (?:should|may|must|do|are) (?:you|we))?(?: to)?,?", "never"),
        (r"\bnot,? (?:ever|under any circumstances),? (?=\w)", "not "),
        (
            r"\b(any(?:thing|where)(?: else)?|nothing|any \w+) but\b(?! (?:you|do|never|use|ask|it)\b)",
            r"\1 except",
        ),
        (r"^(main|master|develop)(?: branch)?: (no [\w -]+|(?:never|do not) \w+)(?=[.,;!]|$)", r"\2 to \1"),
        (r"^(\S+/): ", r"in \1, "),
        (r"\bdirect (pushes|commits)(?=[.,;!]|$)", r"\1 to protected branches"),
        (r"\bforce[- ]?push", "force-push"),
        (r"\boff[- ]limits\b", "off-limits"),
        (r"\bread[- ]?only\b", "read-only"),
        (r"[^\S\n]+", " "),
    )
]


def prepare(text: str) -> str:
    """`text` with its quotations hidden, and the rest in one spelling."""
    text = _PRIVATE.sub("", text.translate(_TYPOGRAPHY)).strip()
    if len(text) > 2 and text[0] == text[-1] in "\"'" and '"' not in text[1:-1]:
        text = text[1:-1]
    text = _QUOTED.sub(lambda found: _hide(found[found.lastindex or 0]), text)
    for pattern, plain in _SPELLINGS:
        text = pattern.sub(plain, text)
    return text


def _hide(text: str) -> str:
    hidden = "".join(chr(_BASE + min(ord(char), 0x1FFFF)) for char in text.strip())
    return hidden and f"`{hidden}`"


def is_quoted(word: str) -> bool:
    return bool(re.fullmatch(QUOTE, word))


def reveal(text: str, mark: str = "") -> str:
    """The text as it was typed, with `mark` around each quotation."""
    return re.sub(
        QUOTE, lambda found: mark + "".join(chr(ord(c) - _BASE) for c in found[0][1:-1]) + mark, text
    )
