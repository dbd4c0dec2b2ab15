"""What a board's log amounts to: its records, checked and applied in order."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..storage import ChainState, Issue
from ..storage.owners import ALL
from .ruling import Ruling, RulingError

if TYPE_CHECKING:
    from .matching import Matcher

Record = dict[str, Any]

_ID = re.compile(r"P-[1-9][0-9]{0,11}")
# For each op, the fields that hold a text and those that hold a list of texts.
_FIELDS = {
    "add": (("question", "ruling"), ("keys", "also")),
    "wording": (("question",), ()),
    "retire": (("reason",), ()),
    "repair": (("reason",), ("retired_ids",)),
    "advise": ((), ()),
    "enforce": ((), ()),
    "never": (("question",), ()),
    "forget": (("question",), ()),
    "restore": ((), ()),
    "erase": (("reason",), ()),
}
_FIRST_OPS = ("add", "wording", "retire", "repair")
ERASED = "[erased]"
# Each wording is compared with every question, so only the latest are used.
_MATCHED_WORDINGS = 50


def _matcher(rulings: list[Ruling]) -> "Matcher":
    from .matching import Matcher  # Slow to load, and reading the log does not need it.

    return Matcher(rulings)


def as_ruling(add: Record) -> Ruling:
    return Ruling(
        add["id"],
        add["question"],
        add["ruling"],
        keys=tuple(add["keys"]),
        also=tuple(add["also"][-_MATCHED_WORDINGS:]),
        client=add.get("client"),
        advice_only=bool(add.get("advice_only")),
        never=tuple(add.get("never", ())),
    )


def number_of(id: str) -> int:
    return int(id.removeprefix("P-"))


def versioned(record: Record) -> Record:
    """With the oldest format that can hold it, since other profiles may still run an older Upheld."""
    return {**record, "v": 1 if record["op"] in _FIRST_OPS else 2}


def without_text(record: Record) -> Record:
    """What is left of one of a ruling's records once the ruling is erased."""
    if record.get("op") in ("repair", "erase"):
        return record
    texts = {name: ERASED for name in ("question", "ruling", "reason") if name in record}
    return record | texts | {name: [] for name in ("keys", "also") if name in record}


@dataclass
class Rulings:
    """What the log held when it was read."""

    chain: ChainState
    added: dict[str, Record] = field(default_factory=dict)
    retirements: dict[str, Record] = field(default_factory=dict)
    issues: list[Issue] = field(default_factory=list)
    highest: int = 0
    next_expiry: str | None = None
    """When this reading goes out of date by itself."""
    _views: dict[str | None, "Rulings"] = field(default_factory=dict)

    @cached_property
    def active(self) -> list[Ruling]:
        """Oldest first. A damaged log has none, since the damage may hide a retirement."""
        ids = () if self.issues else (id for id in self.added if id not in self.retirements)
        return [as_ruling(self.added[id]) for id in ids]

    @cached_property
    def matcher(self) -> "Matcher":
        return _matcher(self.active)

    def of(self, client: str | None) -> "Rulings":
        """Only the rulings that belong to this client; for None, those that belong to no client."""
        return self._only({id for id, add in self.added.items() if add.get("client") == client})

    def within(self, client: str | None) -> "Rulings":
        """What holds on a card of this client: its own rulings, and general ones on other questions."""
        if client not in self._views:
            view = general = self.of(None)._nearest()
            if client and (own := self.of(client)._nearest()).added:
                outranked = {each.id for ruling in own.active for each in general.twins(ruling.question)}
                view = self._only({*general.added, *own.added} - outranked)
            self._views[client] = view
        return self._views[client]

    def with_shared(self, shared: "Rulings") -> "Rulings":
        """A board's rulings together with those for all boards. `chain` and `issues` stay the board's."""
        if not shared.added or shared.issues:
            return self
        added = dict(sorted((shared.added | self.added).items(), key=lambda item: item[1]["created_at"]))
        retirements = {id: record for id, record in shared.retirements.items() if id not in self.added}
        return replace(self, added=added, retirements=retirements | self.retirements, _views={})

    def _nearest(self) -> "Rulings":
        """Without those for all boards whose question the board has answered for itself."""
        shared = [ruling for ruling in self.active if self.added[ruling.id].get("board") == ALL]
        if not shared:
            return self
        local = self._only({id for id, add in self.added.items() if add.get("board") != ALL})
        return self._only(self.added.keys() - {each.id for each in shared if local.twins(each.question)})

    def related_of_clients(self, question: str) -> list[Ruling]:
        """For a card with no client, which may yet be about one. Only ever shown to the person."""
        owned = [ruling for ruling in self.active if ruling.client]
        return list(_matcher(owned).match(question).related) if owned else []

    def twins(self, question: str) -> list[Ruling]:
        """The active rulings whose question this one restates."""
        return self.matcher.twins(question)

    def _only(self, ids: set[str]) -> "Rulings":
        if len(ids) == len(self.added):
            return self
        added = {id: add for id, add in self.added.items() if id in ids}
        retirements = {id: record for id, record in self.retirements.items() if id in ids}
        return replace(self, added=added, retirements=retirements, _views={})

    def record(self, id: str) -> Record:
        """The `add` record as later ones left it, with `retired` and, if so, the `retirement`.

        Learned wordings are in `also`. `advice_only`, `never` and `erased` are there once they were set.
        """
        if id not in self.added:
            raise RulingError(
                f"there is no ruling {id} on this board; `hermes precedent list --all` lists them"
            )
        retirement = {"retirement": self.retirements[id]} if id in self.retirements else {}
        return {**self.added[id], "retired": bool(retirement), **retirement}


def replay(chain: ChainState, board: str, now: str) -> Rulings:
    rulings = Rulings(chain, issues=list(chain.issues), highest=chain.highest)
    for line, record in enumerate(chain.records, 1):
        if reason := fault(record, board) or _out_of_turn(record, rulings):
            rulings.issues.insert(0, Issue(line, reason))
            break
        apply(record, rulings)
    for id, add in rulings.added.items():
        expiry = add.get("expires_at")
        if expiry and expiry <= now:
            rulings.retirements.setdefault(
                id, {"op": "expire", "id": id, "reason": "expired", "created_at": expiry}
            )
        elif expiry:
            rulings.next_expiry = min(expiry, rulings.next_expiry or expiry)
    return rulings


def apply(record: Record, rulings: Rulings) -> None:
    id = record["id"]
    rulings.highest = max(rulings.highest, number_of(id))
    match record["op"]:
        case "add":
            rulings.added[id] = record
        case "wording" | "never" | "forget":
            rulings.added[id] = _with_wording(rulings.added[id], record["op"], record["question"])
        case "advise" | "enforce":
            rulings.added[id] = {**rulings.added[id], "advice_only": record["op"] == "advise"}
        case "retire" | "repair":
            for retired in record.get("retired_ids", [id]):
                rulings.retirements.setdefault(retired, record)
        case "restore" if not rulings.added[id].get("erased"):
            rulings.retirements.pop(id, None)
            add = rulings.added[id]
            if add.get("expires_at", "~") <= record["created_at"]:
                rulings.added[id] = {name: value for name, value in add.items() if name != "expires_at"}
        case "erase":
            rulings.added[id] = {**rulings.added[id], "also": [], "never": [], "erased": True}
            rulings.retirements[id] = record


def _with_wording(add: Record, op: str, wording: str) -> Record:
    """The person's latest word on a wording holds, so it is in `also` or in `never`, and not in both."""
    lists = {
        name: [each for each in add[name] if each != wording] for name in ("also", "never") if name in add
    }
    if op != "forget":
        lists.setdefault("also" if op == "wording" else "never", []).append(wording)
    return add | lists


def fault(record: Record, board: str) -> str | None:
    """Why this is not a record of that board's log."""
    op, id = record.get("op"), record.get("id")
    if not isinstance(id, str) or not _ID.fullmatch(id):
        return "the id is not of the form P-1"
    if record.get("board") != board:
        return f"belongs to another board than {board}"
    if not isinstance(op, str) or op not in _FIELDS:
        return "unknown op"
    texts, lists = _FIELDS[op]
    for name in ("author", "surface", "created_at", *texts, *({"expires_at", "client"} & record.keys())):
        if not isinstance(record.get(name), str):
            return f"`{name}` is not text"
    for name in lists:
        if not isinstance(record.get(name), list) or not all(isinstance(text, str) for text in record[name]):
            return f"`{name}` is not a list of texts"
    if "never" in record or "erased" in record:
        return "has a field that only later records may set"
    return None


def _out_of_turn(record: Record, before: Rulings) -> str | None:
    op, id = record["op"], record["id"]
    if op == "add" and id in before.added:
        return f"{id} is added twice"
    if op not in ("add", "repair") and id not in before.added:
        return f"names {id}, which was never added"
    return None
