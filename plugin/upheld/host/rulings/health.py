"""What `doctor` says about the boards, their rulings and their vetoed cards."""

from collections.abc import Iterator, Sequence

from ...kanban import BOARD_NAME
from ...rulings import Board, RulingError
from ...rulings.observations import judge_stats
from ...rulings.precedent_log import import_progress
from ...storage import StoreError
from ...storage.owners import ALL
from ...text import counted
from ..hermes import Hermes
from ..job import Finding
from .harvest import declined_ids
from .inbox import BoardView, read_boards

_RECENT_HEARINGS = 20
_RESTORE = "restore the file from a backup, or move it aside"


def findings(hermes: Hermes) -> Iterator[Finding]:
    try:
        views, unreadable = read_boards(hermes, None)
    except RulingError as error:
        views, unreadable = [], [str(error)]
    for problem in unreadable:
        yield Finding("stores", problem, _RESTORE)
    yield from (finding for finding in _stores(hermes) if finding.message not in unreadable)
    yield from _stuck(views)


def _stores(hermes: Hermes) -> Iterator[Finding]:
    for folder in sorted(hermes.store().glob("boards/*")):
        if folder.name != ALL and not BOARD_NAME.fullmatch(folder.name):
            continue
        for profile in (None, *(path.name for path in sorted(folder.glob("profiles/*")))):
            board = Board(hermes.store(), folder.name, profile)
            yield from (Finding("stores", str(error), _RESTORE) for error in _small_files(board))
            try:
                board.log.own()
                invalid = board.observations.stats()["invalid_event_lines"]
            except (RulingError, StoreError) as error:
                yield Finding("stores", str(error), board.log.command("verify"))
                continue
            yield from _judge(board)
            if invalid:
                message = f"board {board.name} has {invalid} unreadable observation lines"
                yield Finding("stores", message, "none needed: only its statistics are a little low", False)


def _judge(board: Board) -> Iterator[Finding]:
    recent = judge_stats(board.observations.hearings()[-_RECENT_HEARINGS:])
    if not recent["calls"]:
        return
    message = (
        f"on board {board.name}, the judge failed in {recent['failed']} of its last"
        f" {counted(recent['calls'], 'call')}, which took {recent['median_seconds']} s at the median"
    )
    if last := recent["last_failure"]:
        message += f". The latest failure, on {last['task_id']}, was {last['fate']}: {last['detail']}"
        yield Finding(
            "judge", message, "hermes upheld doctor --judge", 2 * recent["failed"] >= recent["calls"]
        )


def _small_files(board: Board) -> Iterator[StoreError]:
    yield from board.vetoes.everywhere()[1]
    for read in (lambda: declined_ids(board), import_progress(board).read):
        try:
            read()
        except StoreError as error:
            yield error


def _stuck(views: Sequence[BoardView]) -> Iterator[Finding]:
    for view in views:
        for question in view.questions:
            if question.vetoed_by:
                card = question.card
                message = (
                    f"{card.id} is {card.status}: its worker stopped after a veto under {question.vetoed_by}"
                )
                fix = (
                    f"hermes precedent answer {card.id} --use {question.vetoed_by}, or"
                    " give an answer of your own"
                )
                yield Finding("cards", message, fix)
