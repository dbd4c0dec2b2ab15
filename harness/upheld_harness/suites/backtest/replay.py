"""One board's blocks, put to the plugin's `decide` with only the rulings that existed at the time."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from upheld.rulings import Block, Decision, Matcher, Ruling, decide
from upheld.rulings.citations import split_explanation
from upheld.rulings.drafting import Draft, draft, with_comment
from upheld.rulings.gate import CardHistory
from upheld.rulings.log import MAX_WORDINGS
from upheld.rulings.matching import restates, sentences
from upheld.rulings.matching.wording import subject
from upheld.rulings.repeats import group_repeats

from .questions import Ask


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
    real_ids: dict[str, str] = field(default_factory=dict)
    """For each ruling that was really saved, the id of the one that now stands in its place."""

    def learn(self, decided: Decided, answer: str) -> None:
        """Save what `hermes precedent answer` would have saved."""
        ask = decided.ask
        for number, each in enumerate(draft(with_comment(ask.text, ask.blocked.comment), answer)):
            if each.is_ruling:
                self._save(each, None if number else ask.precedent)

    def _save(self, saved: Draft, precedent: str | None) -> None:
        """The answer replaces those to the same question: two that differ would only ever be suggested."""
        reused = self.real_ids.get(precedent or "")
        earlier = [*(each.id for each in self.matcher.twins(saved.question)), reused]
        self.revision += 1
        # Ids of our own cannot be confused with a real `P-3` that a worker cites.
        id = precedent if precedent and reused in (None, precedent) else f"H-{self.revision}"
        wordings: list[str] = []
        for old in dict.fromkeys(each for each in earlier if each and each in self.standing):
            term = self.standing.pop(old)
            term.until = self.revision
            wordings += (term.ruling.question, *term.ruling.also)
            self.matcher.remove(old)
            self.real_ids[old] = id
        also = [each for each in dict.fromkeys(wordings) if not restates(each, saved.question)]
        ruling = Ruling(id, saved.question, saved.answer, also=tuple(also[-MAX_WORDINGS:]))
        self.matcher.add(ruling)
        self.real_ids[id] = id
        self.standing[id] = Term(ruling, self.revision)
        self.terms.append(self.standing[id])


def _gist(ask: Ask) -> str:
    """What a block asks, without its status where the question can do without. Only for counting repeats."""
    text = with_comment(split_explanation(ask.text)[0].strip() or ask.text, ask.blocked.comment)
    questions = " ".join(sentences.asks(text))
    return questions if subject(questions) == "own" else text


def replay(
    asks: Sequence[Ask], given: Sequence[Ruling] | None = None, advance: Callable[[], None] = lambda: None
) -> tuple[list[Question], list[Term]]:
    """The questions in order, and every ruling that stood. With `given` rulings, no answer becomes one."""
    clusters = group_repeats(map(_gist, asks))
    decided, terms = _decide_all(asks, given, advance)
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
    stops: dict[str, list[str]] = defaultdict(list)
    for _, is_block, position in sorted(steps):
        ask, card = asks[position], asks[position].blocked.task_id
        if is_block:
            history = CardHistory(stopped_under=frozenset(stops[card]))
            block = Block(ask.text, ask.blocked.kind)
            decision = decide(block, book.matcher, earlier_vetoes=len(stops[card]), card=history)
            stops[card] += [decision.stopped_by.id] if decision.stopped_by else []
            decided[position] = Decided(ask, decision, book.revision)
            advance()
        elif ask.answer and not ask.once and position in decided:
            book.learn(decided[position], ask.answer)
    return decided, book.terms
