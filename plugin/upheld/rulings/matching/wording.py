"""When two reasons are the same words, and whether those words mean anything away from their card.

The comparison is literal on purpose. "With" and "without", `==` and `!=`, `user` and `users` are different
questions, and no list of such pairs is ever complete.
"""

from functools import lru_cache
from typing import Literal

from ...text import lazy_regex
from .sentences import is_question, sentences
from .words import keys, telling_keys, vocabulary

Subject = Literal["own", "thin", "elsewhere"]
"""A reason says what it is about; or may, in too few words to be sure; or leaves that to its card."""

# "@dana", "Hi Dana,", and the id of the worker's own card.
_ADDRESS = lazy_regex(r"(?:cc )?<?@[\w.-]{1,40}>?|\bt_[0-9a-f]{6,16}\b|^(?i:hi|hello|hey) \w+(?=[,:!])")
# "needs-input:", "[BLOCKED]", "Decision needed —", "Escalation >>"
_LABEL = lazy_regex(r"\[[^]\n]{1,60}\]|[^:;|>\n]{1,60}?(?:[:;|>)]+|[—–]|\s-{1,2}(?=\s))")
# Emoji, bullets and rules. Not what may be the start of a path, a flag, a number or an operator.
_DECORATION = lazy_regex(r"^(?:[^\w\s`./~$€£+<=!\[(*-]|[-*]\s|\s)+")
_IN_LABELS = frozenset(keys("one high low kind type user worker item point"))
_COURTESY = lazy_regex(
    r"(?i)\W*(?:please|kindly|thanks?|hi|hello|hey|sorry|let me|(?:can|could) you"
    r"|(?:i |i'm |i am )?(?:need|block|wait|await))|(?:\W*\w+){0,3}\W*$"
)
_CANNOT_GO_ON = lazy_regex(r"(?i)^(?:i )?(?:can'?t|cannot|unable to) (?:continue|proceed|go on)(?: without)?")
_EMPHASIS = lazy_regex(r"\*\*(\w[^*\n]{0,400})\*\*")
_PUNCTUATION = lazy_regex(r"""^[¿¡"'`“‘(]+|(?<=[^\s.])[.,;:?!。؟"'`”’)]+$""")
# "Can I", "may we" and "is it OK to" ask the same thing.
_OPENING = lazy_regex(
    r"(?i)^(?:(?:can|could|may|shall|should) (?:i|we)|(?:is it )?(?:ok|okay) (?:to|if i))\b"
)
_SLIGHT_WORDS = frozenset({"the", "a", "an", "please", "should", "be", "for"})

_ON_THE_CARD = lazy_regex(
    r"(?i)\b(?:see|in|per|read|check|under) (?:the|my|this) (?:(?:last|latest|previous|card|task)(?:'s)? )?"
    r"(?:comments?|thread|attachment)\b(?! (?:of|on|in|for|field|column|section)\b)"
    r"|\b(?:see|in) comments?\W*$|\bsee (?:comments?|above|below|attached)\b|\bcomments? (?:above|below)\b"
)
_POINTER = lazy_regex(
    r"(?i)\b(?:this|these|those|them|here|attached)\b|(?<!\bis )\bit\b|\b(?:that|above|below)\W*$"
)
# In "Which invoice should I check?" the verb is the worker's act, and names no subject. To ask what to *use*
# is different: that asks for a convention.
_OWN_ACT = lazy_regex(r"(?i)\b(?:(?:can|could|may|shall|should|do) (?:i|we)|(?:me|us|ok) to) (?!use\b)\w+")
_ACTS_OF_ANY_CARD = "merge apply delete overwrite push deploy send run"
_ENOUGH_IN_A_QUESTION = 2
_ENOUGH_ANYWHERE = 12


@lru_cache(maxsize=4096)
def wording(reason: str) -> tuple[str, ...]:
    """What is left of a reason without labels, courtesies and layout. Equal for a restatement."""
    words = [word for sentence in statements(reason) for word in _words(sentence)]
    return tuple(words or reason.split())


def restates(reason: str, other: str) -> bool:
    return wording(reason) == wording(other)


@lru_cache(maxsize=4096)
def statements(reason: str) -> tuple[str, ...]:
    """The sentences of a reason, without their labels, and without those that are only a courtesy."""
    parts = (_without_labels(_EMPHASIS.sub(r"\1", part)) for part in sentences(reason))
    return tuple(part for part in parts if not _is_courtesy(part))


@lru_cache(maxsize=4096)
def subject(reason: str) -> Subject:
    parts = statements(reason)
    text = " ".join(parts)
    named = _named(text)
    if points_to_comment(reason) or (len(named) <= 1 and _POINTER.search(text)):
        return "elsewhere"
    if not named:  # The act is the subject of "What do we indent with?", but not of "May I merge the PR?".
        acts = telling_keys(text) - vocabulary("placeholders") - telling_keys(_ACTS_OF_ANY_CARD)
        return "thin" if acts else "elsewhere"
    # Workers describe their own situation in stock phrases, so only a question or a long account counts.
    asked = [part for part in parts if is_question(part) and not (_POINTER.search(part) or " my " in part)]
    is_named = any(len(_named(part)) >= _ENOUGH_IN_A_QUESTION for part in asked)
    return "own" if is_named or len(named) >= _ENOUGH_ANYWHERE else "thin"


def points_to_comment(reason: str) -> bool:
    return bool(_ON_THE_CARD.search(reason))


def difference(reason: str, saved: str) -> str:
    """How `reason` departs from a saved question, for a person to read."""
    new, old = wording(reason), wording(saved)
    parts = []
    for verb, words, others in (("adds", new, set(old)), ("leaves out", old, set(new))):
        extra = [word for word in dict.fromkeys(words) if word not in others]
        if shown := [word for word in extra if keys(word)] or extra:
            more = f" and {len(shown) - 5} more" if len(shown) > 5 else ""
            parts.append(f"{verb} " + ", ".join(f'"{word[:40]}"' for word in shown[:5]) + more)
    return "it " + "; it ".join(parts) if parts else "its words are in another order"


def _named(text: str) -> set[str]:
    words = telling_keys(_OWN_ACT.sub(" ", text)) - vocabulary("placeholders")
    return {word for word in words if not (word.isdigit() and len(word) == 1)}


def _is_courtesy(sentence: str) -> bool:
    sentence = _CANNOT_GO_ON.sub("Need", sentence)
    return not telling_keys(sentence) and bool(_COURTESY.match(sentence))


def _without_labels(sentence: str) -> str:
    sentence = _DECORATION.sub("", _ADDRESS.sub("", sentence))
    # "Production:" is part of the question.
    while (label := _LABEL.match(sentence)) and keys(label[0]) and telling_keys(label[0]) <= _IN_LABELS:
        sentence = _DECORATION.sub("", sentence[label.end() :])
    return sentence


def _words(sentence: str) -> list[str]:
    words = [_PUNCTUATION.sub("", word) for word in _OPENING.sub("may I", sentence).split()]
    # `-D`, `MB` and the `A` of "plan A" keep their case.
    words = [
        word.lower()
        if word.isalpha() and word.istitle() and (len(word) > 1 or not at or word == "I")
        else word
        for at, word in enumerate(words)
    ]
    words = [word for word in words if word and word not in _SLIGHT_WORDS]
    return _choice_first(words)


def _choice_first(words: list[str]) -> list[str]:
    """Makes "CSV or Parquet" the same as "Parquet or CSV", at either end of the question."""
    at = words.index("or") if words.count("or") == 1 else 0
    if 0 < at < len(words) - 1 and at in (1, len(words) - 2):
        return [*sorted((words[at - 1], words[at + 1])), "or", *words[: at - 1], *words[at + 2 :]]
    return words
