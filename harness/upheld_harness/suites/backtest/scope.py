"""Which part of a history is replayed, and with which rules."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from ...history import Session, ToolCall, Turn
from .guards import Taught
from .installed import Profile
from .sessions import Examined, examine


@dataclass(frozen=True)
class SessionScope:
    """It is sent to the processes that read sessions."""

    covered: Collection[str]
    """The cards whose blocks a board's database holds."""
    profiles: Mapping[str, Profile]
    """By the name of each source of sessions."""
    clients: Mapping[str, str]
    """By card."""
    taught: Taught | None = None
    since: float = 0
    cards: Collection[str] | None = None
    """If set, only their sessions count."""

    def examine(self, session: Session, stream: Iterator[Turn]) -> Examined:
        if self.cards is not None and session.card not in self.cards:
            return Examined(session, None, 0, {})
        turns, profile = list(stream), self.profiles[session.source]
        examined = examine(self.covered, self._rules(profile, session), session, iter(turns))
        cases = {
            suite: [case for case in own if self._is_recent(case.at)]
            for suite, own in examined.cases.items()
            if suite != "claims" or profile.settings["claims"].enabled
        }
        calls = sum(isinstance(turn, ToolCall) and self._is_recent(turn.at) for turn in turns)
        return examined._replace(cases=cases, calls=calls)

    def _is_recent(self, at: float | None) -> bool:
        return not self.since or (at or 0) >= self.since

    def _rules(self, profile: Profile, session: Session) -> Taught | None:
        client = None
        if any(rule.client for rule in profile.rules):
            client = self.clients.get(session.card or "") or profile.client_of(session.cwd)
        rules = [rule for rule in profile.rules if rule.client in ("", client)]
        rules += self.taught.rules if self.taught else ()
        return Taught(tuple(rules)) if rules else None
