"""What a person reviews: calls that wait for approval."""

from collections.abc import Iterator
from pathlib import Path

from upheld.corrections.approvals import Approvals, held_call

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
