"""One board's blocks, put to the plugin's `decide` with only the rulings that existed at the time."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from upheld.rulings import Block, Decision, Matcher, Ruling, decide
from upheld.rulings.citations import split_explanation
from upheld.rulings.drafting import draft, with_comment
from upheld.rulings.gate import CardHistory
from upheld.rulings.matching import AskModel, sentences
from upheld.rulings.matching.wording import subject
from upheld.rulings.repeats import group_repeats

from ..match.prediction import Prediction
from .book import Book, Term, Terms
from .installed import Change
from .questions import Ask
from .systems import Offline


class Decided(NamedTuple):
    ask: Ask
    decision: Decision
    revision: int
    """How many times the board's rulings had changed by then."""
    prediction: Prediction | None = None
    """From a judge or a user's matcher, which can fail."""


class Question(NamedTuple):
    """Every block in which one card asked one thing."""

    cluster: int
    """Shared by the cards that asked the same thing."""
    blocks: list[Decided]


def replay(
    asks: Sequence[Ask],
    given: Sequence[Ruling] | None = None,
    advance: Callable[[], None] = lambda: None,
    *,
    changes: Sequence[Change] = (),
    system: Offline | None = None,
    since: float = 0,
) -> tuple[list[Question], list[Term]]:
    """The questions from `since` on, in order, and every ruling that stood.

    With `given` rulings, no answer becomes one and the `changes` to the real ones are left out.
    """
    clusters = group_repeats(map(_gist, asks))
    board = _Replay(given, changes, system or Offline())
    numbers: dict[tuple[int, str | None], int] = {}
    blocks: dict[tuple[str, int], list[Decided]] = defaultdict(list)
    for position, is_block in _steps(asks):
        ask = asks[position]
        if not is_block:
            board.learn(ask)
            continue
        if not since or ask.blocked.at >= since:
            cluster = numbers.setdefault((clusters[position], ask.card.client), len(numbers))
            blocks[ask.blocked.task_id, cluster].append(board.decide(ask))
        advance()
    return [Question(cluster, own) for (_, cluster), own in blocks.items()], board.terms.all


def _steps(asks: Sequence[Ask]) -> list[tuple[int, bool]]:
    """Each block and release, by its ask's position. A release comes before a block of the same event."""
    steps = [(ask.blocked.event_id, True, position) for position, ask in enumerate(asks)]
    steps += [
        (released, False, position)
        for position, ask in enumerate(asks)
        if (released := ask.blocked.released_event_id) is not None and released > ask.blocked.event_id
    ]
    return [(position, is_block) for _, is_block, position in sorted(steps)]


def _gist(ask: Ask) -> str:
    """What a block asks, without its status where the question can do without. Only for counting repeats."""
    text = with_comment(split_explanation(ask.text)[0].strip() or ask.text, ask.blocked.comment)
    questions = " ".join(sentences.asks(text))
    return questions if subject(questions) == "own" else text


class _Replay:
    def __init__(self, given: Sequence[Ruling] | None, changes: Sequence[Change], system: Offline) -> None:
        self.terms = Terms()
        self._given, self._system = given, system
        self._changes = deque(changes if given is None else ())
        self._stored = {(change.profile, change.id) for change in self._changes}
        self._books: dict[str | None, Book] = {None: Book(self.terms, given or ())}
        self._stops: dict[str, list[str]] = defaultdict(list)

    def decide(self, ask: Ask) -> Decided:
        self._catch_up(ask.blocked.at, ask.blocked.task_id)
        stops = self._stops[ask.blocked.task_id]
        history, earlier = CardHistory(stopped_under=frozenset(stops)), len(stops)

        def deciding(matcher: Matcher, judge: AskModel | None) -> Decision:
            block, advisory = Block(ask.text, ask.blocked.kind), ask.card.advisory
            return decide(
                block, matcher, earlier_vetoes=earlier, advisory=advisory, judge=judge, card=history
            )

        matcher = self._book(ask.card.profile).matcher(ask.card.client) if ask.card.enabled else Matcher([])
        decision, prediction = self._system.decide(deciding, matcher)
        stops += [decision.stopped_by.id] if decision.stopped_by else []
        return Decided(ask, decision, self.terms.revision, prediction)

    def learn(self, ask: Ask) -> None:
        """Save what `hermes precedent answer` would have saved, unless it really did."""
        is_stored = (ask.card.profile, ask.precedent) in self._stored
        if self._given is not None or not ask.answer or ask.once or is_stored:
            return
        self._catch_up(ask.blocked.released_at or 0)
        for number, each in enumerate(draft(with_comment(ask.text, ask.blocked.comment), ask.answer)):
            if each.is_ruling:
                self._book(ask.card.profile).suppose(each, ask.card.client, None if number else ask.precedent)

    def _catch_up(self, moment: float, card: str | None = None) -> None:
        """Boards keep whole seconds. Within its second, a block follows every ruling but its own answer."""
        while self._changes and (change := self._changes[0]).at < int(moment) + 1:
            if change.at >= moment and (moment % 1 or (card and change.card == card)):
                return
            self._book(change.profile).store(change.id, self._changes.popleft().ruling)

    def _book(self, profile: str | None) -> Book:
        profile = profile if self._given is None else None
        if profile not in self._books:
            self._books[profile] = Book(self.terms, profile=profile)
        return self._books[profile]
