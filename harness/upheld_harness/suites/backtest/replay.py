"""One board's blocks, put to the plugin's `decide` with only the rulings that existed at the time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from multiprocessing import get_context
from typing import NamedTuple

from upheld.rulings import Block, Decision, Matcher, Ruling, decide
from upheld.rulings.citations import split_explanation
from upheld.rulings.log import MAX_WORDINGS
from upheld.rulings.repeats import group_repeats

from .questions import Ask

MIN_PARALLEL_BLOCKS = 500
_FEW = 20


class Decided(NamedTuple):
    ask: Ask
    decision: Decision
    revision: int
    """How many times the board's rulings had changed by then."""


class Question(NamedTuple):
    """Every block in which one card asked one thing."""

    cluster: int
    """Shared by the cards that asked the same thing."""
    blocks: list[Decided]


@dataclass
class Term:
    """The revisions during which a ruling stood: from `since` to just before `until`."""

    ruling: Ruling
    since: int
    until: int | None = None


@dataclass
class _Book:
    """The rulings that the answers so far would have made."""

    matcher: Matcher
    terms: list[Term]
    revision: int = 0
    standing: dict[str, Term] = field(default_factory=dict)
    replaced_by: dict[str, str] = field(default_factory=dict)
    by_wording: dict[str, str] = field(default_factory=dict)

    def learn(self, decided: Decided, answer: str) -> None:
        """The answer replaces those to the same question: two that differ would only ever be suggested."""
        ask, decision, revision = decided
        question = _asked(ask)
        restated = (decision.match.ruling, self._answered_meanwhile(question, revision))
        earlier = (*(each.id for each in restated if each), self.by_wording.get(question), ask.precedent)
        replaced = list(dict.fromkeys(filter(None, map(self._successor, filter(None, earlier)))))
        self.revision += 1
        # Ids of our own cannot be confused with a real `P-3` that a worker cites.
        id = (
            ask.precedent if ask.precedent and ask.precedent not in self.replaced_by else f"H-{self.revision}"
        )
        wordings: list[str] = []
        for old in replaced:
            term = self.standing.pop(old)
            term.until = self.revision
            # A ruling that was reused keeps every wording. Otherwise the first stays, against drift.
            known = (term.ruling.question, *term.ruling.also)
            wordings += known if old == id else known[-1:]
            self.matcher.remove(old)
            if old != id:
                self.replaced_by[old] = id
        ruling = Ruling(
            id,
            question,
            answer,
            also=tuple(each for each in dict.fromkeys(wordings) if each != question)[-MAX_WORDINGS:],
        )
        self.matcher.add(ruling)
        self.standing[id] = Term(ruling, self.revision)
        self.terms.append(self.standing[id])
        self.by_wording[question] = id

    def _answered_meanwhile(self, question: str, revision: int) -> Ruling | None:
        """The ruling that another card's answer made on this question while this card waited."""
        if self.revision - revision > _FEW:
            return self.matcher.match(question).ruling
        # Each revision added one term. A handful is searched far more quickly than the whole board.
        return (
            Matcher([term.ruling for term in self.terms[revision:] if not term.until]).match(question).ruling
        )

    def _successor(self, id: str) -> str | None:
        while id in self.replaced_by:
            id = self.replaced_by[id]
        return id if id in self.standing else None


def _asked(ask: Ask) -> str:
    return split_explanation(ask.text)[0].strip() or ask.text


def replay(
    asks: Sequence[Ask], given: Sequence[Ruling] | None = None, advance: Callable[[], None] = lambda: None
) -> tuple[list[Question], list[Term]]:
    """The questions in order, and every ruling that stood. With `given` rulings, no answer becomes one."""
    texts = [_asked(ask) for ask in asks]
    if len(asks) < MIN_PARALLEL_BLOCKS:
        clusters, (decided, terms) = group_repeats(texts), _decide_all(asks, given, advance)
    else:
        # Grouping takes as long as deciding, and no decision depends on it.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            grouping = pool.submit(group_repeats, texts)
            decided, terms = _decide_all(asks, given, advance)
            clusters = grouping.result()
    blocks: dict[tuple[str, int], list[Decided]] = defaultdict(list)
    for position, each in decided.items():
        blocks[each.ask.blocked.task_id, clusters[position]].append(each)
    return [Question(cluster, own) for (_, cluster), own in blocks.items()], terms


def _decide_all(
    asks: Sequence[Ask], given: Sequence[Ruling] | None, advance: Callable[[], None]
) -> tuple[dict[int, Decided], list[Term]]:
    book = _Book(Matcher(given or []), [Term(ruling, 0) for ruling in given or []])
    # Where one event both ends a wait and starts another, the answer came first.
    steps = [(ask.blocked.event_id, True, position) for position, ask in enumerate(asks)]
    steps += [
        (released, False, position)
        for position, ask in enumerate(asks)
        if given is None and (released := ask.blocked.released_event_id) is not None
    ]
    decided: dict[int, Decided] = {}
    vetoes: Counter[str] = Counter()
    for _, is_block, position in sorted(steps):
        ask, card = asks[position], asks[position].blocked.task_id
        if is_block:
            decision = decide(Block(ask.text, ask.blocked.kind), book.matcher, earlier_vetoes=vetoes[card])
            vetoes[card] += decision.outcome == "veto"
            decided[position] = Decided(ask, decision, book.revision)
            advance()
        elif ask.answer and not ask.once and position in decided:
            book.learn(decided[position], ask.answer)
    return decided, book.terms
