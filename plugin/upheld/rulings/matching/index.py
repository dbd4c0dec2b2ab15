"""Finding the rulings that a text is about, without looking at every ruling."""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from ..ruling import Ruling
from .sentences import is_question, sentences
from .words import keys, telling_keys, vocabulary

# How much a word counts, beside one in a sentence that asks.
_IN_STATUS = 0.7
_IN_ANSWER = 0.7
_COMMON = 0.5
# Texts on different matters often share one word, so less than this much in common is marked down.
_ENOUGH_SHARED = 1.2
# Brings a short question and its repeat to about 1.
_SCALE = 2.2
# As if the board had this many more rulings, so that a word in two rulings of three is still rare.
_UNSEEN_RULINGS = 20
# A saved question of which this share of the words recurs scores that share, whatever their weight.
_MOST = 0.6
# Rare words go first, so on a very large board the words left over when this runs out tell little.
_MAX_POSTINGS = 2500
_MAX_KEYS = 200
_CACHED = 20_000
# Two known words in a question of two say less than twelve in twelve.
_FAIR_SAMPLE = 12

Weights = Mapping[str, float]


def weights_of(text: str) -> dict[str, float]:
    """Each key of `text`, and how much it counts there."""
    parts = [(is_question(part), telling_keys(part)) for part in sentences(text)]
    # "OK to go ahead?" asks, but what it asks about is in the sentences around it.
    asked = set[str]().union(*(words for asks, words in parts if asks and len(words) > 1))
    weights = dict.fromkeys(sorted(asked)[:_MAX_KEYS], 1.0)
    for _, words in parts:
        for key in sorted(words)[: _MAX_KEYS - len(weights)]:
            weights.setdefault(key, _IN_STATUS if asked else 1.0)
    return weights


class _Read(NamedTuple):
    """A ruling, as far as comparing needs it."""

    wordings: list[Weights]
    all_words: list[set[str]]
    """Of each wording, with those that are only about asking."""
    answer: set[str]


class Index:
    def __init__(self) -> None:
        self._rulings: dict[int, Ruling] = {}
        self._positions: dict[str, int] = {}
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._read: dict[int, _Read] = {}
        self._added = 0
        # Both change with every ruling. They are bounded, since the keys come from whatever workers write.
        self._rarity = lru_cache(_CACHED)(self._find_rarity)
        self._sizes = lru_cache(_CACHED)(self._find_sizes)

    def add(self, ruling: Ruling) -> None:
        self._added += 1
        self._rulings[self._added], self._positions[ruling.id] = ruling, self._added
        for key in _all_keys(ruling):
            self._postings[key].append(self._added)
        self._forget_weights()

    def remove(self, id: str) -> None:
        position = self._positions.pop(id)
        for key in _all_keys(self._rulings.pop(position)):
            self._postings[key].remove(position)
        self._forget_weights()

    def rank(self, text: str, limit: int) -> list[tuple[Ruling, float]]:
        """The rulings most like `text`, best and then newest first. A repeat scores about 1."""
        asked = {key: weight * self._rarity(key) for key, weight in weights_of(text).items()}
        rough: dict[int, float] = defaultdict(float)
        budget = _MAX_POSTINGS
        for key in sorted(asked, key=lambda key: -asked[key]):
            postings = self._postings.get(key, [])
            for position in postings[-budget:]:
                rough[position] += asked[key] ** 2
            if (budget := budget - len(postings)) <= 0:
                break
        shortlist = heapq.nlargest(2 * limit, rough.items(), key=itemgetter(1, 0))
        said = set(keys(text))
        scored = [(position, self._similarity(position, asked, said)) for position, _ in shortlist]
        return [
            (self._rulings[at], score) for at, score in heapq.nlargest(limit, scored, key=itemgetter(1, 0))
        ]

    def familiarity(self, text: str) -> float:
        """From 0 to 1: how much of the text's own vocabulary this board has seen before."""
        words = [
            key for key in telling_keys(text) - vocabulary("common") if len(key) > 2 or not key.isascii()
        ]
        return sum(bool(self._postings.get(key)) for key in words) / max(len(words), _FAIR_SAMPLE)

    def holding(self, text: str) -> list[Ruling]:
        """The rulings that have the rarest keys of `text`, oldest first."""
        postings = sorted((self._postings.get(key, []) for key in telling_keys(text)), key=len)
        positions = set(postings[0]).intersection(*postings[1:4]) if postings else self._rulings.keys()
        return [self._rulings[position] for position in sorted(positions)]

    def _forget_weights(self) -> None:
        self._rarity.cache_clear()
        self._sizes.cache_clear()

    def _find_sizes(self, position: int) -> list[float]:
        wordings = self._read[position].wordings
        return [
            math.hypot(*(weight * self._rarity(key) for key, weight in each.items())) for each in wordings
        ]

    def _find_rarity(self, key: str) -> float:
        """1 for a word that one ruling has, or none."""
        rulings = len(self._rulings) + _UNSEEN_RULINGS
        holding = max(len(self._postings.get(key, ())), 1)
        is_common = key in vocabulary("common") or (key.isascii() and len(key) <= (2 if key.isdigit() else 1))
        return (_COMMON if is_common else 1.0) * math.log(1 + rulings / holding) / math.log(1 + rulings)

    def _similarity(self, position: int, asked: Weights, said: set[str]) -> float:
        """To whichever wording of the ruling fits best."""
        if position not in self._read:
            ruling = self._rulings[position]
            texts = (ruling.question, *ruling.also)
            answer = telling_keys(" ".join((ruling.ruling, *ruling.keys)))
            self._read[position] = _Read(
                [*map(weights_of, texts)], [set(keys(each)) for each in texts], answer
            )
        read = self._read[position]
        recurring = max(len(words & said) / max(len(words), 2) for words in read.all_words)
        sized = zip(read.wordings, self._sizes(position), strict=True)
        fit = max(self._fit(asked, wording, size, read.answer) for wording, size in sized)
        return round(max(fit, recurring) if recurring >= _MOST else fit, 6)

    def _fit(self, asked: Weights, wording: Weights, size: float, answer: set[str]) -> float:
        """Unlike a cosine, it is not divided by the text's own size: a long status must not hide a repeat."""
        shared = math.fsum(
            asked[key] * max(wording.get(key, 0.0), _IN_ANSWER * (key in answer)) * self._rarity(key)
            for key in (asked.keys() & wording.keys()) | (asked.keys() & answer)
        )
        return shared / (_SCALE * max(size, 1.0)) * min(shared / _ENOUGH_SHARED, 1.0)


def _all_keys(ruling: Ruling) -> set[str]:
    return telling_keys(" ".join((ruling.question, *ruling.also, *ruling.keys, ruling.ruling)))
