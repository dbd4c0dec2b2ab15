"""What a person reviews: calls that wait for approval, and vetoes."""

from collections.abc import Iterator
from pathlib import Path

from upheld.corrections.approvals import Approvals, held_call
from upheld.rulings import Board
from upheld.rulings.cards import Veto
from upheld.rulings.trail import Label

from ..store import Ack, Reading, Store, mark


class HeldCalls(Store):
    """Every writer also tries one approved call, which must run only once."""

    name = "approvals"
    files = ("corrections/asking/approvals/*/*.json",)
    kinds = 2
    _SHARED = held_call("terminal", {"command": "make ship"}, "/srv", {"r1": "ask me"}, "1")

    def prepare(self, root: Path) -> None:
        self._approvals(root).attempt(self._SHARED)
        self._approvals(root).decide([self._SHARED.id], "approved", "ada")

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        approvals = self._approvals(root)
        if approvals.attempt(self._SHARED).state == "used":
            yield Ack(took="the approval")
        call = approvals.attempt(held_call("terminal", {"command": mark(writer, number)}, "/srv", {}, "1"))
        approvals.decide([call.id], "refused", "ada", "No.")
        yield Ack(call.text)

    def read(self, root: Path) -> Reading:
        return Reading([call.text for call in self._approvals(root).calls() if call.state == "refused"])

    def _approvals(self, root: Path) -> Approvals:
        return Approvals(root / "corrections" / "asking", "default", "t_1")


class Labels(Store):
    """Verdicts and advisory vetoes, which share a card's file with its vetoes."""

    name = "labels"
    files = ("boards/labels/cards/*.json",)
    kinds = 2
    _AT = "2026-01-01T00:00:00.000000Z"

    def prepare(self, root: Path) -> None:
        Board(root, "labels").vetoes.add(Veto("t_1", "Which?", None, "P-1", self._AT))

    def write(self, root: Path, writer: str, number: int) -> Iterator[Ack]:
        trail, word = Board(root, "labels").trail, mark(writer, number)
        if number % self.kinds:
            trail.add_advisory(Veto(f"t_{word}", word, None, "P-1", self._AT))
            yield Ack(f"would veto {word}")
        else:
            trail.set_label(Label("t_1", word, "Which?", "overturned", self._AT, self._AT, "ada"))
            yield from (Ack(f"overturned {word}"), Ack("would veto Which?"))

    def read(self, root: Path) -> Reading:
        cards, errors = Board(root, "labels").trail.everywhere()
        facts = [f"{label.verdict} {label.ruling_id}" for card in cards for label in card.labels]
        facts += [f"would veto {each.veto.reason}" for card in cards for each in card.stopped]
        return Reading(facts, [str(error) for error in errors])
