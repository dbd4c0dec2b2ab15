"""Answering a card in one step. Each part first looks whether it is done, so running it again is safe."""

from dataclasses import dataclass, field

from ...kanban import read_history
from ...rulings import Author, Matcher, Ruling, RulingError
from ...rulings.inbox import OpenQuestion, is_question
from ...rulings.log import checked_text
from ...rulings.matching.asks import condensed
from ...rulings.messages import answer_comment, without_note
from ...rulings.records import as_ruling
from ...storage import locked
from ...text import one_line
from ..hermes import Hermes
from . import actions
from .boards import board_databases
from .cards import comment_and_release
from .inbox import BoardView, read_boards


@dataclass(frozen=True)
class Request:
    task_id: str
    text: str | None = None
    use: str | None = None
    once: bool = False
    release_all: bool = False
    question: str | None = None
    """The wording to save, if not the worker's own."""
    expires: str | None = None
    replace: bool = False
    board: str | None = None
    client: str | None = None
    """Whose ruling it is, if not the card's own client's."""
    general: bool = False
    """The ruling holds for every client, though the card has one."""


@dataclass
class Answered:
    board: str
    question: str
    answer: str
    ruling: str | None = None
    client: str | None = None
    released: dict[str, str] = field(default_factory=dict)
    """Each answered card, and the status that it has now."""
    waiting: list[str] = field(default_factory=list)
    """Other cards with the same question."""
    notes: list[str] = field(default_factory=list)

    def text(self) -> str:
        lines = [f"Question: {one_line(self.question, 300)}", f"Answer: {one_line(self.answer)}"]
        where = f"on board {self.board}" + (f" for client {self.client}" if self.client else "")
        lines.append(f"Ruling {self.ruling} holds {where}." if self.ruling else "No ruling was saved.")
        lines += [f"{task_id} has the answer and is {status}." for task_id, status in self.released.items()]
        if self.waiting:
            lines.append(
                f"Waiting on the same question: {', '.join(self.waiting)}. Repeat with --all to release them."
            )
        return "\n".join([*lines, *self.notes])


def answer(hermes: Hermes, request: Request, author: Author) -> Answered:
    if (request.text is None) == (request.use is None):
        raise RulingError('give either an answer, as in `answer TASK "text"`, or --use with a ruling\'s id')
    for_new_ruling = (request.expires, request.replace, request.question, request.client, request.general)
    if (request.once or request.use) and any(for_new_ruling):
        raise RulingError(
            "--expires, --replace, --question, --client and --general describe a new ruling,"
            " so not with --once or --use"
        )
    if request.client and request.general:
        raise RulingError("a ruling is one client's or general, so give --client or --general")
    named = actions.named_client(hermes, request.client)
    board = _view(hermes, request).board
    with locked(board.folder / "answer.lock"):  # Two answers at once must not both save a ruling.
        view = _view(hermes, request)
        used = actions.active_ruling(view.board, request.use) if request.use else None
        text = used.ruling if used else checked_text("the answer", request.text or "")
        result = Answered(board.name, _question(view, request.task_id, text), text)
        bound = view.client_of(request.task_id)
        result.client = used.client if used else None if request.general else named or bound
        if bound and result.client not in (None, bound):
            raise RulingError(f"{request.task_id} is a card of client {bound}, not of {result.client}")
        if used:
            result.ruling = used.id
            if not request.once:
                view.board.log.add_wording(used.id, condensed(result.question), author)
        elif not request.once:
            result.ruling = _save(view, request, result, text, author)
        same = Matcher([Ruling("answered", result.question, text)])
        others = [each for each in view.questions if each.card.id != request.task_id and each.client == bound]
        # A card that is also waiting on something else keeps waiting.
        unsettled = {each.card.id for each in others if not same.match(each.text).ruling}
        result.waiting = list(dict.fromkeys(each.card.id for each in others if each.card.id not in unsettled))
        for task_id in [request.task_id, *(result.waiting if request.release_all else ())]:
            result.released[task_id] = _release(
                hermes, view, task_id, answer_comment(text, result.ruling), author
            )
        result.waiting = [task_id for task_id in result.waiting if task_id not in result.released]
    return result


def _view(hermes: Hermes, request: Request) -> BoardView:
    views, problems = read_boards(hermes, request.board)
    holding = [view for view in views if request.task_id in view.history.cards]
    if len(holding) > 1:
        raise RulingError(f"{request.task_id} is on {len(holding)} boards; choose one with --board")
    if not holding:
        raise RulingError(
            "; ".join([f"no card {request.task_id}; `hermes precedent inbox` lists them", *problems])
        )
    return holding[0]


def _question(view: BoardView, task_id: str, text: str) -> str:
    asked: list[OpenQuestion] = [each for each in view.questions if each.card.id == task_id]
    if asked:
        return "\n\n".join(each.text for each in asked)
    blocks = [block for block in view.history.blocks if block.task_id == task_id]
    if blocks and blocks[-1] in view.history.waiting():
        raise RulingError(f"{task_id} is blocked for a review or another cause; use `hermes kanban unblock`")
    # Released by an earlier run of the same command, which may not have reached the other cards.
    if blocks and is_question(blocks[-1]) and any(_says(reply.text, text) for reply in blocks[-1].replies):
        return without_note(blocks[-1].reason)
    vetoes = view.board.vetoes.of(task_id)
    if vetoes and _says(view.history.last_comments.get(task_id, ""), text):
        return without_note(vetoes[-1].reason)
    raise RulingError(f"{task_id} is {view.history.cards[task_id].status}, and is not waiting for an answer")


def _says(comment: str, text: str) -> bool:
    return comment.startswith(f"{text} (")


def _save(view: BoardView, request: Request, result: Answered, text: str, author: Author) -> str:
    question = request.question or condensed(result.question)
    twins = actions.same_question(view.board, question, result.client)
    saved = [
        as_ruling(record)
        for record in actions.records(view.board, with_retired=False)
        if record["source_task"] == request.task_id and record["question"] == question
    ]
    kept = next((each for each in (*saved, *twins) if each.ruling == text), None)
    if not kept and all(each.card.id != request.task_id for each in view.questions):
        raise RulingError(f"{request.task_id} already has this answer; `hermes precedent add` saves a ruling")
    if kept and request.expires and "expires_at" not in view.board.log.read().record(kept.id):
        raise RulingError(f"{kept.id} already gives this answer and does not expire; retire it first")
    id = (
        kept.id
        if kept
        else actions.add(
            view.board, question, text, author, request.task_id, request.expires, client=result.client
        )
    )
    if request.question:
        view.board.log.add_wording(id, condensed(result.question), author)
    result.notes += actions.settle_twins(view.board, id, twins, author, replace=request.replace)
    return id


def _release(hermes: Hermes, view: BoardView, task_id: str, comment: str, author: Author) -> str:
    database = board_databases(hermes, view.board.name)[view.board.name]
    card = view.history.cards[task_id]
    if any(each.card.id == task_id for each in view.questions):
        waiting = [block for block in view.history.waiting() if block.task_id == task_id]
        said = (
            [reply.text for reply in waiting[0].replies]
            if waiting
            else [view.history.last_comments.get(task_id)]
        )
        comment_and_release(database, card, author.name, None if comment in said else f"UNBLOCK: {comment}")
        # Hermes reports a refused release only by a return value, so the board has the last word.
        card = read_history(database).cards[task_id]
        if card.status in ("blocked", "triage"):
            raise RulingError(f"{task_id} has the answer but is still {card.status}; run this command again")
        view.board.vetoes.settle(task_id)
    return card.status
