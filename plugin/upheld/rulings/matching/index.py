"""Finding the rulings that a text is about, without looking at every ruling."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter

from ..ruling import Ruling
from .lexicon import lexicon
from .stems import root, stem
from .terms import keys_of

# How much a word of the ruling counts, by where it stands and by how it resembles a word of the text.
_IN_ANSWER = 0.6
_SYNONYM = 0.75
_SAME_ROOT = 0.8
_SAME_TOPIC = 0.35
_MIN_LIKENESS = 0.3
# Rare words go first, so on a very large board the words left over when this runs out tell little.
_MAX_POSTINGS = 2500
_MAX_SPELLINGS = 300
_CACHED_KEYS = 20_000
_QUESTION_WORDS = frozenset(map(stem, ("who", "when", "where", "how", "not")))


def _grams(key: str) -> set[str]:
    padded = f" {key} "
    return {padded[start : start + 3] for start in range(len(key))}


class Index:
    def __init__(self) -> None:
        self._questions: list[tuple[str, ...]] = []
        self._keys: list[tuple[str, ...]] = []  # Of the question and the answer.
        self._postings: dict[str, list[int]] = {}
        self._by_gram: dict[str, list[str]] = {}
        # Bounded, since the keys come from whatever workers write.
        self.rarity = lru_cache(_CACHED_KEYS)(self._rarity)
        self._resembles = lru_cache(_CACHED_KEYS)(self._find_resembling)

    def add(self, ruling: Ruling) -> None:
        """Index a ruling at the next position."""
        question, answer = (
            keys_of(" ".join((ruling.question, *ruling.also, *ruling.keys))),
            keys_of(ruling.ruling),
        )
        keys = question | answer
        for key in sorted(key for key in keys if key not in self._postings):
            self._postings[key] = []
            self._resembles.cache_clear()
            for gram in _grams(key) if key.isalpha() else ():
                self._by_gram.setdefault(gram, []).append(key)
        position = len(self._questions)
        for key in keys:
            self._postings[key].append(position)
        self._questions.append(tuple(question))
        self._keys.append(tuple(keys))
        self.rarity.cache_clear()

    def remove(self, position: int) -> None:
        for key in self._keys[position]:
            self._postings[key].remove(position)

    def __contains__(self, key: object) -> bool:
        return key in self._postings

    def _rarity(self, key: str) -> float:
        # A small board cannot show which words are common, so the lexicon says.
        common = 0.6 if key in lexicon().light or key in _QUESTION_WORDS else 1.0
        return common * math.log(1 + (len(self._questions) + 5) / (len(self._postings.get(key, ())) + 0.5))

    def rank(self, weights: Mapping[str, float], limit: int) -> list[tuple[int, float]]:
        """Positions of rulings most like a text, with similarities from 0 to 1. `weights` are its keys."""
        links = {key: self._resembles(key) for key in weights}
        wanted: dict[str, float] = defaultdict(float)
        for key, resembling in links.items():
            for other, likeness in resembling.items():
                wanted[other] = max(wanted[other], likeness * weights[key] * self.rarity(other))
        rough: dict[int, float] = defaultdict(float)
        budget = _MAX_POSTINGS
        for key, weight in sorted(wanted.items(), key=lambda item: (-item[1], item[0])):
            for position in self._postings[key][-budget:]:
                rough[position] += weight
            budget -= len(self._postings[key])
            if budget <= 0:
                break
        # Sorting twice leaves ties in the order of their positions, and is quicker than sorting pairs.
        shortlist = sorted(sorted(rough), key=rough.__getitem__)[-3 * limit :]
        sources: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for key, resembling in links.items():
            for other, likeness in resembling.items():
                sources[other].append((key, likeness * weights[key]))
        size = math.sqrt(math.fsum((weight * self.rarity(key)) ** 2 for key, weight in weights.items()))
        scored = [(position, self._similarity(position, sources, size)) for position in shortlist]
        return heapq.nlargest(limit, scored, key=itemgetter(1, 0))

    def _similarity(
        self, position: int, sources: Mapping[str, list[tuple[str, float]]], size: float
    ) -> float:
        """A cosine in which each word, on either side, is paired at most once."""
        question = self._questions[position]
        pairs = [
            (weight * self.rarity(key) ** 2 * (1 if key in question else _IN_ANSWER), key, source)
            for key in self._keys[position]
            if key in sources
            for source, weight in sources[key]
        ]
        shared, paired, used = 0.0, set(), set()
        for weight, key, source in sorted(pairs, reverse=True):
            if key not in paired and source not in used:
                shared += weight
                paired.add(key)
                used.add(source)
        own = math.sqrt(math.fsum(self.rarity(key) ** 2 for key in question))
        return min(round(shared / (size * own), 6), 1.0) if size and own else 0.0

    def _find_resembling(self, key: str) -> dict[str, float]:
        """The board's words that `key` may stand for."""
        known = lexicon()
        found = self._spelled_like(key) if len(key) >= 3 and key.isalpha() else {}
        meant = [(other, _SAME_TOPIC) for other in known.related.get(key, ())]
        for sense in known.senses.get(key, ()):
            for synonym in map(str.split, known.groups[sense]):
                meant += [(part, _SYNONYM / len(synonym)) for part in synonym]
        for other, likeness in (*meant, (key, 1.0)):
            if other in self._postings:
                found[other] = max(found.get(other, 0), likeness)
        return found

    def _spelled_like(self, key: str) -> dict[str, float]:
        """Typos, derived words and the same word in a related language."""
        grams = _grams(key)
        shared: Counter[str] = Counter()
        for gram in grams:
            shared.update(self._by_gram.get(gram, ())[:_MAX_SPELLINGS])
        found = {}
        for other, count in shared.items():
            if count > 1 and (likeness := 2 * count / (len(key) + len(other))) >= _MIN_LIKENESS:
                found[other] = _SAME_ROOT if root(key) == root(other) else likeness**1.5
        return found
