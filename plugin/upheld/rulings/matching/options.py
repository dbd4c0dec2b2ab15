"""Lists in a question, and answers that pick from them: "B", "option 2", "as you suggest"."""

import re
from itertools import pairwise
from typing import NamedTuple

from ...text import lazy_regex
from .sentences import sentences
from .words import telling_keys

_NAME = r"[A-Ha-h1-9]|ii|iii|iv|i"
_MARKER = lazy_regex(
    rf"""(?mx) (?:^|(?<=\s)) (?:
        (?i:option|choice|question|q|\#)\ ? (?P<named>{_NAME}) (?:[:.)]|\s[-—–]|(?=\s))  # Option 2:
      | [(\[]? (?P<closed>{_NAME}) [)\]]                                               # B) (b) [2]
      | (?P<plain>[A-H1-9]|^[a-h]) (?:[.:]|\s[-—–=|]) (?=\s)                           # 2. B: | A |
    ) [ \t]*"""
)
_BULLET = lazy_regex(r"(?m)^[ \t]*[-*•][ \t]+(.+)")
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_ORDINALS = {"first": 1, "former": 1, "second": 2, "third": 3, "fourth": 4, "last": 0, "latter": 0}

# Alone, "a" is an article and "2" an amount, so they pick an option only where their clause ends.
_ENDS = (
    r"(?=\s*(?:$|[,;:!(\n]|\.(?!\w)|[-—–]\s)|\s+(?i:and|or|but|pl\w+|then|because|since|as|for|with|is)\b)"
)
_REFERENCE = lazy_regex(
    rf"(?i:\b(?:the )?(?:option|choice|number) ?#?)\(?(?P<name>{_NAME})\)?(?![.,]?\w)"
    rf"|(?:^|(?<=\s))[#(]?(?P<bare>{_NAME})\)?{_ENDS}"
    rf"|(?i:(?<!\ba )(?<!one )\b(?:the )?(?P<ordinal>{'|'.join(_ORDINALS)})"
    rf"(?: (?:one|option|choice)\b|{_ENDS}))"
)
_AGREEMENT = lazy_regex(
    r"(?i)\b(?:(?:your|the) (?:rec|recommend\w+|suggest\w+|propos\w+|prefer\w+|pick)(?: one| option)?"
    r"|(?:as|what|whatever) (?:you )?(?:recommend|suggest|propose)\w*)\b"
)
_ASSENT = lazy_regex(r"(?i)\W*(?:agreed?|confirmed|do that|sounds good)\W*")
_FAVOURING = lazy_regex(
    r"(?i)\b(?:i(?:'d| would)? (?:recommend|suggest|propose|prefer|lean towards?)"
    r"|i(?:'d| would) (?:go with|go for|pick|choose|take|use|rather)"
    r"|(?:recommendation|suggestion)(?: is|:)|recommended:)\s+"
)
# What may stand around a choice and add nothing to it.
_FRAMING = lazy_regex(r"(?i)^\W*no\b|\b(?:use|take|fine|good|sounds?|agreed?|follow|stick|think)\b")


class Item(NamedTuple):
    name: str
    """Its letter or number, in lower case. Empty after a bullet."""
    text: str


class Listing(NamedTuple):
    lead: str
    """What stands before the list."""
    items: list[Item]


def listings(text: str) -> list[Listing]:
    """Each list of two or more items that counts up from A or 1, on one line or several."""
    text = text.replace("**", "")
    runs: list[list[re.Match[str]]] = []
    for marker in _MARKER.finditer(text):
        name = _name(marker)
        if _place(name) == 1:
            runs.append([marker])
        elif fitting := [run for run in runs if _follows(name, _name(run[-1]))]:
            fitting[-1].append(marker)
    return [_listing(text, run) for run in runs if len(run) > 1]


def in_words(question: str, answer: str) -> str | None:
    """`answer` with the options that it picks spelled out. None if `question` does not show them."""
    if _ASSENT.fullmatch(answer):
        return recommendation(question) or answer
    if agreement := _AGREEMENT.search(answer):
        if words := recommendation(question):
            return _replaced(answer, [(agreement, words)])
        return answer if _says_more(_AGREEMENT.sub(" ", answer)) else None
    # Only at the start: further on, a letter or a digit is more likely to be itself.
    references = [
        each for each in _REFERENCE.finditer(answer[:200]) if not _says_more(answer[: each.start()])
    ]
    if not references:
        return answer
    options = on_offer(question)
    if found := [(each, words) for each in references if (words := _picked(each, options))]:
        return _replaced(answer, found)
    return answer if _says_more(answer) or all(_is_literal(each, question) for each in references) else None


def recommendation(question: str) -> str | None:
    """The words of the option that the worker favours."""
    options = on_offer(question)
    if marked := [item for item in options if "(recommended)" in item.text.lower()]:
        return _trimmed(re.sub(r"(?i)\s*\(recommended\)", "", marked[0].text))
    for sentence in reversed(sentences(question)):
        if favouring := _FAVOURING.search(sentence):
            favoured = sentence[favouring.end() :]
            # Here "I'd go with B here" is a choice, wherever its clause ends.
            reference = _REFERENCE.match(favoured) or _REFERENCE.fullmatch(favoured.split()[0].upper())
            return (reference and _picked(reference, options)) or _trimmed(favoured)
    return None


def _name(marker: re.Match[str]) -> str:
    return (marker["named"] or marker["closed"] or marker["plain"]).lower()


def _place(name: str) -> int:
    return _ROMAN.get(name) or (int(name) if name.isdigit() else ord(name) - ord("a") + 1)


def _follows(name: str, last: str) -> bool:
    alike = name.isdigit() == last.isdigit() and (name in _ROMAN) == (last in _ROMAN)
    return alike and _place(name) == _place(last) + 1


def _listing(text: str, markers: list[re.Match[str]]) -> Listing:
    texts = [text[marker.end() : after.start()] for marker, after in pairwise(markers)]
    # The last item ends with its line. In a list that runs on in one line, it ends with its sentence.
    rest = text[markers[-1].end() :].strip()
    texts += re.split(r"\n(?![ \t]+\S)", rest)[:1] if "\n" in texts[0] else sentences(rest)[:1] or [""]
    items = [Item(_name(marker), each.strip("-*•| \n")) for marker, each in zip(markers, texts, strict=True)]
    return Listing(text[: markers[0].start()].rstrip("-*•| \n"), items)


def on_offer(question: str) -> list[Item]:
    """The items of the last list: those before it report status."""
    if found := listings(question):
        return found[-1].items
    return (
        [Item("", text) for text in _BULLET.findall(question.split("?\n")[-1])] if "?\n" in question else []
    )


def _picked(reference: re.Match[str], options: list[Item]) -> str | None:
    name = (reference["name"] or reference["bare"] or "").lower()
    if named := [item for item in options if name and item.name == name]:
        return _trimmed(named[0].text)
    if reference["bare"] or not options:
        return None
    # "The second", or "option 2" of A, B and C.
    place = _place(name) if name else _ORDINALS[reference["ordinal"].lower()]
    return _trimmed(options[place - 1].text) if place <= len(options) else None


def _is_literal(reference: re.Match[str], question: str) -> bool:
    """Whether it stands for itself, as "3" does after "How many replicas?" and "C" after "Rust or C?"."""
    if word := reference["ordinal"]:
        return bool(re.search(rf"(?i)\b{word}\b(?! (?:one|option|or)\b)", question))
    name = reference["bare"]
    return bool(name) and (name.isdigit() or bool(re.search(rf"(?<![Oo]ption )\b{name}\b", question)))


def _says_more(text: str) -> bool:
    return bool(telling_keys(_FRAMING.sub(" ", _REFERENCE.sub(" ", text))))


def _trimmed(text: str) -> str:
    """Without what joined it to the next item."""
    words = " ".join(text.split())[:600].rstrip(",;.? ")
    return words.removesuffix(" or").removesuffix(" and").rstrip(",; ")


def _replaced(answer: str, found: list[tuple[re.Match[str], str]]) -> str:
    """The options' words, and whatever the person said after them."""
    words = found[0][1]
    for (before, _), (reference, more) in pairwise(found):
        words += answer[before.end() : reference.start()] + more
    opening, rest = answer[: found[0][0].start()], answer[found[-1][0].end() :]
    if re.search(r"(?i)\b(?:not|never|but|except)\b|n't\b", opening):
        return opening + words + rest
    return words + rest if _says_more(rest) else words
