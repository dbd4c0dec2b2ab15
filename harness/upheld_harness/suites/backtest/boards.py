"""A board's history, joined with what the plugin knows of it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate

from upheld.kanban import Blocked, Card, DatabaseError, History, read_history

from ...history import Damage, Source
from ...history.state import unreadable
from .installed import Installed
from .questions import BoardHistory, Circumstances, board_history
from .times import seconds


def read_board(source: Source, installed: Installed, on_damage: Callable[[Damage], None]) -> BoardHistory:
    try:
        history = read_history(source.path, outside_hermes=True)
    except DatabaseError as error:
        on_damage(unreadable(source, error))
        return BoardHistory(source.board)
    for each in history.damage:
        place, _, cause = each.partition(": ")
        on_damage(Damage(source.name, place, cause))
    name = source.board.partition("~")[0]  # Two homes may have boards of one name.
    blocks = sorted(
        [*history.blocks, *_stopped(history, installed, name)], key=lambda each: (each.event_id, each.at)
    )
    titles = {block.task_id: "" for block in blocks} | {id: card.title for id, card in history.cards.items()}
    board = board_history(source.board, ((block, source.name) for block in blocks), titles)
    cards = {id: _circumstances(history.cards.get(id), installed) for id in titles}
    board.asks = [ask._replace(card=cards[ask.blocked.task_id]) for ask in board.asks]
    clients = {id: card.client for id, card in cards.items() if card.client}
    return replace(
        board, history=history, installed=installed, changes=installed.changes(name), clients=clients
    )


def _stopped(history: History, installed: Installed, board: str) -> Iterator[Blocked]:
    """Each real veto as a block, placed just before the next thing that happened on the board."""
    moments = [(block.event_id, block.at) for block in history.blocks]
    moments += [
        (each.released_event_id, each.released_at or 0) for each in history.blocks if each.released_event_id
    ]
    ids = [id for id, _ in sorted(moments)]
    times = list(accumulate((at for _, at in sorted(moments)), max))
    for veto in installed.vetoes(board):
        at = seconds(veto.created_at)
        before = bisect_left(times, at)
        event = "sent back" if veto.sent_back else "vetoed"
        yield Blocked(veto.task_id, ids[before - 1] if before else 0, event, veto.reason, veto.kind, at)


def _circumstances(card: Card | None, installed: Installed) -> Circumstances:
    profile = installed.profile(card and card.assignee)
    rulings = profile.settings["rulings"]
    return Circumstances(
        client=profile.client_of(card.workspace_path, card.tenant) if card else None,
        profile=profile.name if rulings.scope == "profile" else None,
        advisory=rulings.veto == "advisory",
        enabled=rulings.enabled,
    )
