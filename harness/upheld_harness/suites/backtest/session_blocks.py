"""Blocks as the workers' own sessions tell them, for cards that no board database holds."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from upheld.kanban import Blocked
from upheld.rulings.messages import without_note

from ...history.board_calls import Call, Look, Seen
from .questions import BoardHistory, board_history

BOARD = "sessions"

# A block is on the board moments after its call, or at the worker's exit if it was vetoed and then restored.
_CLOCK_SLACK = 5
# Shorter ids, such as `call_0`, are counters that some providers start again in every reply.
_UNIQUE_ID = 16
_NEVER = 1e15


def session_boards(findings: Collection[Seen]) -> list[BoardHistory]:
    """Sessions seldom name a card's board. Those that do not share one, called `sessions`."""
    calls: dict[str, list[Call]] = defaultdict(list)
    looks: dict[str, list[Look]] = defaultdict(list)
    for seen in findings:
        for call in seen.calls:
            calls[call.card].append(call)
        for look in seen.looks:
            looks[look.card].append(look)
    boards: dict[str, list[tuple[Blocked, str]]] = defaultdict(list)
    for card, own in calls.items():
        named = (*(call.board for call in own), *(look.board for look in looks[card]))
        board = next((f"{BOARD}/{name}" for name in named if name and name != "default"), BOARD)
        boards[board] += _blocks(_distinct(own), looks[card])
    titles = {look.card: look.title for each in looks.values() for look in each}
    return [board_history(name, _numbered(blocks), titles) for name, blocks in sorted(boards.items())]


def _distinct(calls: list[Call]) -> list[Call]:
    """One card's calls, once each, though a database, an export and a trajectory may all hold them."""
    timed = {call.reason for call in calls if call.exact_time}
    distinct: dict[object, Call] = {}
    for position, call in enumerate(calls):
        if call.exact_time or call.reason not in timed:
            when = None if len(call.call_id) >= _UNIQUE_ID else position if call.at is None else call.at
            distinct.setdefault((call.reason, call.call_id, when), call)
    return sorted(distinct.values(), key=lambda call: call.at or 0)


def _blocks(calls: list[Call], looks: list[Look]) -> Iterator[tuple[Blocked, str]]:
    shown = _shown_blocks(looks)
    answers = sorted({answer for look in looks for answer in look.answers}, key=lambda answer: answer.at)
    # A refused call is on the board only if the plugin put it there later, so the others choose first.
    for position, call in sorted(enumerate(calls), key=lambda each: each[1].refused):
        earliest = call.at - _CLOCK_SLACK if call.exact_time and call.at else -math.inf
        until = next((each.at for each in calls[position + 1 :] if each.exact_time and each.at), _NEVER)
        same = shown.get(without_note(call.reason), [])
        if blocked := next((each for each in same if earliest <= each.at <= until + _CLOCK_SLACK), None):
            same.remove(blocked)
            yield blocked, call.source
            continue
        blocked = Blocked(call.card, 0, "blocked", call.reason, call.kind, math.floor(call.at or 0))
        if call.at and not call.refused and (call.exact_time or len(calls) == 1):
            blocked.replies = [answer for answer in answers if blocked.at <= answer.at < math.floor(until)]
            blocked.released_at = blocked.replies[-1].at if blocked.replies else None
        yield blocked, call.source


def _shown_blocks(looks: list[Look]) -> dict[str, list[Blocked]]:
    """The card's blocks by their reason, each as the look that saw most of it told it."""
    merged: dict[tuple[float, str], Blocked] = {}
    for blocked in (blocked for look in looks for blocked in look.blocks):
        key = blocked.at, without_note(blocked.reason)
        if key not in merged or merged[key].released_at is None:
            merged[key] = blocked
    by_reason: dict[str, list[Blocked]] = defaultdict(list)
    for key in sorted(merged):
        by_reason[key[1]].append(merged[key])
    return by_reason


def _numbered(blocks: list[tuple[Blocked, str]]) -> list[tuple[Blocked, str]]:
    """Event ids made from whole seconds. Within a second the order is unknown, so blocks go first."""
    steps = [(blocked.at, False, position) for position, (blocked, _) in enumerate(blocks)]
    steps += [
        (max(blocked.released_at, blocked.at), True, position)
        for position, (blocked, _) in enumerate(blocks)
        if blocked.released_at is not None
    ]
    ids = {(is_release, position): id for id, (_, is_release, position) in enumerate(sorted(steps))}
    numbered = [
        (replace(blocked, event_id=ids[False, position], released_event_id=ids.get((True, position))), source)
        for position, (blocked, source) in enumerate(blocks)
    ]
    return sorted(numbered, key=lambda each: each[0].event_id)
