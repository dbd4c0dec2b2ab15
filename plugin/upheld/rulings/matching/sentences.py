"""A block's reason as sentences, and which of them ask."""

import unicodedata

from ...text import lazy_regex

_ABBREVIATIONS = (r"e\.g", r"i\.e", "vs", "[DM]r", "Ms", "St", "approx")
_SENTENCE_END = lazy_regex(
    r"""(?<=[.!?؟।"”')*`。])(?:"""  # First, because this one quick test rules out nearly every place.
    + "".join(rf"(?<!\b{abbreviation}\.)" for abbreviation in _ABBREVIATIONS)
    + r"""(?:(?<=[.!?؟।])|(?<=[.!?]["”')*`]))\s+"""
    # Chinese and Japanese put no space after a sentence.
    + r"|(?<=。)|(?<=[?!])(?=[^\x00-\x7f”»]))"
)
# Chinese and Japanese can ask with a particle alone, and Greek asks with a semicolon.
_QUESTION_MARK = lazy_regex(r"[?؟]\W{0,3}$|¿|[か吗嗎呢]。?$|[\u0370-\u03ff];$")
_INVISIBLE = lazy_regex("\x1b\\[[0-9;]*m|[\u00ad\u200b-\u200f\u2060\ufeff]")
_MAX_SAVED = 1200


def clean(text: str) -> str:
    """One spelling for characters that look alike, and no colour codes from a tool's output."""
    text = _INVISIBLE.sub("", text)
    if text.isascii():
        return text
    return unicodedata.normalize("NFKC", text).replace("’", "'").replace("‘", "'")


def sentences(text: str) -> list[str]:
    parts = (part.strip() for line in clean(text).splitlines() for part in _SENTENCE_END.split(line))
    return [part for part in parts if part]


def is_question(sentence: str) -> bool:
    return bool(_QUESTION_MARK.search(sentence[-8:]) or "¿" in sentence)


def asks(text: str) -> list[str]:
    """The sentences that are questions; if there are none, all of them."""
    parts = sentences(text)
    return [part for part in parts if is_question(part)] or parts


def condensed(reason: str) -> str:
    """A reason short enough to save as a ruling's question: its questions, and the last of its status."""
    if len(reason) <= _MAX_SAVED:
        return reason
    parts = sentences(reason[-20 * _MAX_SAVED :])
    kept, room = set(), _MAX_SAVED
    for at in sorted(range(len(parts)), key=lambda at: (not is_question(parts[at]), -at)):
        if len(parts[at]) < room:
            kept.add(at)
            room -= len(parts[at]) + 1
    return " ".join(parts[at] for at in sorted(kept)) or reason[-_MAX_SAVED:]
