"""Answering a card in one step. Each part first looks whether it is done, so running it again is safe."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from ...kanban import read_history
from ...masking import mask_secrets
from ...rulings import Author, Ruling, RulingError
from ...rulings.drafting import Draft, draft
from ...rulings.inbox import OpenQuestion, is_question, question_of
from ...rulings.log import checked_text
from ...rulings.matching import restates
from ...rulings.matching.reach import spelled_out
from ...rulings.matching.wording import subject
from ...rulings.messages import answer_comment, without_note
from ...rulings.trail import Label
from ...storage import locked, now, timestamp
from ...text import one_line
from ..hermes import Hermes
from . import actions, saving
from .board_views import BoardView, find_card
from .boards import board_databases
from .cards import comment_and_release, wait_for_board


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
    standing: bool = False
    """A permission holds for other cases too, and not only for the thing that this card asked about."""
    cards: Sequence[str] | None = None
    """The only other cards that `release_all` may release, where the person was shown a list."""
    all_boards: bool = False
    """The ruling holds on every board, and not only on the card's."""


@dataclass
class Answered:
    board: str
    question: str
    answer: str
    ruling: str | None = None
    """The ruling that was used, or the first that was saved."""
    client: str | None = None
    released: dict[str, str] = field(default_factory=dict)
    """Each answered card, and the status that it has now."""
    waiting: list[str] = field(default_factory=list)
    """Other cards with the same question."""
    notes: list[str] = field(default_factory=list)
    saved: list[str] = field(default_factory=list)
    """The rulings that the answer was saved as: one for each numbered question, or none."""
    reach: str = ""
    """A line for each question: what was saved, how far it reaches and how to change that."""

    def text(self) -> str:
        lines = [f"Question: {one_line(self.question, 300)}", f"Answer: {one_line(self.answer)}"]
        lines.append(self.reach)
        lines += [f"{task_id} has the answer and is {status}." for task_id, status in self.released.items()]
        if self.waiting:
            lines.append(
                f"Waiting on the same question: {', '.join(self.waiting)}. Repeat with --all to release them."
            )
        return "\n".join([*lines, *self.notes])


def answer(hermes: Hermes, request: Request, author: Author) -> Answered:
    _check(request)
    named = actions.named_client(hermes, request.client)
    found, card = find_card(hermes, request.task_id, request.board)
    board, request = found.board, replace(request, task_id=card.id)
    wait_for_board(board_databases(hermes, board.name)[board.name])  # So that a locked board changes nothing.
    with locked(board.folder / "answer.lock"):  # Two answers at once must not both save a ruling.
        view, _ = find_card(hermes, card.id, board.name)
        used = actions.active_ruling(view.board, request.use) if request.use else None
        text = spelled_out(used).ruling if used else checked_text("the answer", request.text or "")
        result = Answered(board.name, _question(view, request.task_id, text), text)
        bound = view.client_of(request.task_id)
        result.client = used.client if used else None if request.general else named or bound
        if bound and result.client not in (None, bound):
            raise RulingError(f"{request.task_id} is a card of client {bound}, not of {result.client}")
        if used:
            _use(view, request, result, used, author)
        else:
            _save(view, request, result, author)
    same = _asking_the_same(view, request, result.question)
    chosen = [id for id in same if request.release_all and (request.cards is None or id in request.cards)]
    comment = answer_comment(text, result.ruling, *result.saved[1:])
    try:
        result.released = _release(hermes, view, [request.task_id, *chosen], comment, author)
    except RulingError as error:
        raise RulingError(f"{error}. Saved so far: {', '.join(result.saved) or 'nothing'}") from error
    result.waiting = [id for id in same if id not in result.released]
    result.answer = mask_secrets(text, answering=result.question) if not result.ruling else text
    return result


def drafts_for(request: Request, question: str) -> list[Draft]:
    """What the request's text would be saved as. The page shows this before the person answers."""
    # To say when a ruling ends is to say that it holds until then.
    standing = request.standing or bool(request.expires)
    return draft(question, (request.text or "").strip(), standing=standing, wording=request.question)


def _check(request: Request) -> None:
    if (request.text is None) == (request.use is None):
        raise RulingError('give either an answer, as in `answer TASK "text"`, or --use with a ruling\'s id')
    described = (request.expires, request.replace, request.question, request.client, request.general)
    if (request.once or request.use) and (any(described) or request.standing or request.all_boards):
        raise RulingError(
            "--expires, --replace, --question, --client, --general, --standing and --all-boards describe a"
            " new ruling, so not with --once or --use"
        )
    if request.client and request.general:
        raise RulingError("a ruling is one client's or general, so give --client or --general")


def _question(view: BoardView, task_id: str, text: str) -> str:
    asked: list[OpenQuestion] = [each for each in view.questions if each.card.id == task_id]
    if asked:
        return "\n\n".join(each.text for each in asked)
    blocks = [block for block in view.history.blocks if block.task_id == task_id]
    if blocks and blocks[-1] in view.history.waiting():
        raise RulingError(f"{task_id} is blocked for a review or another cause; use `hermes kanban unblock`")
    # Released by an earlier run of the same command, which may not have reached the other cards.
    if blocks and is_question(blocks[-1]) and any(_says(reply.text, text) for reply in blocks[-1].replies):
        return question_of(blocks[-1])
    vetoes = view.board.vetoes.of(task_id)
    if vetoes and _says(view.history.last_comments.get(task_id, ""), text):
        return without_note(vetoes[-1].reason)
    raise RulingError(f"{task_id} is {view.history.cards[task_id].status}, and is not waiting for an answer")


def _says(comment: str, text: str) -> bool:
    return comment.startswith(f"{text} (")


def _use(view: BoardView, request: Request, result: Answered, used: Ruling, author: Author) -> None:
    result.ruling = used.id
    result.reach = f"Answered with {used.id}. Nothing new was saved."
    if not request.once and subject(result.question) != "elsewhere":
        saving.learn_wording(view.board, used.id, result.question, author)
        undo = f"hermes precedent wordings {used.id} --board {view.board.name}"
        undo = "remove it under Rulings." if author.surface == "dashboard" else undo
        result.reach = f"Answered with {used.id}, which has learned this wording. To undo: {undo}"
        _label_use(view, request.task_id, result.question, used.id, author)


def _label_use(view: BoardView, task_id: str, question: str, ruling_id: str, author: Author) -> None:
    """To answer with a ruling is to say that it settles the question."""
    for each in [each for each in view.questions if each.card.id == task_id][:1]:
        asked_at = timestamp(datetime.fromtimestamp(each.asked_at, UTC))
        label = Label(
            task_id, ruling_id, mask_secrets(question), "used", asked_at, now(), author.name, each.client
        )
        view.board.trail.set_label(label)


def _save(view: BoardView, request: Request, result: Answered, author: Author) -> None:
    is_waiting = any(each.card.id == request.task_id for each in view.questions)
    origin = saving.Origin(
        request.task_id,
        author,
        result.client,
        request.expires,
        request.replace,
        is_waiting,
        request.all_boards,
    )
    if request.once:
        result.reach = saving.reach_line(result.board, Draft(result.question, result.answer), None, origin)
        return
    lines = []
    for each in drafts_for(request, result.question):
        id = None
        if each.is_ruling:
            id, notes = saving.save(view.board, each, origin)
            result.saved.append(id)
            result.notes += notes
            if request.question and subject(result.question) != "elsewhere":
                saving.learn_wording(view.board, id, result.question, author)
        lines.append(saving.reach_line(result.board, each, id, origin))
    result.ruling = next(iter(result.saved), None)
    result.reach = "\n".join(
        lines if len(lines) == 1 else (f"{n}) {line}" for n, line in enumerate(lines, 1))
    )


def _asking_the_same(view: BoardView, request: Request, question: str) -> list[str]:
    """The client's other cards that wait on this very question, and on nothing else."""
    if subject(question) == "elsewhere":
        return []
    bound = view.client_of(request.task_id)
    others = [each for each in view.questions if each.card.id != request.task_id and each.client == bound]
    unsettled = {each.card.id for each in others if not restates(each.text, question)}
    return list(dict.fromkeys(each.card.id for each in others if each.card.id not in unsettled))


def _release(
    hermes: Hermes, view: BoardView, ids: Sequence[str], comment: str, author: Author
) -> dict[str, str]:
    """Returns the status of each card afterwards."""
    database = board_databases(hermes, view.board.name)[view.board.name]
    asking = {each.card.id for each in view.questions}
    replies = {block.task_id: [reply.text for reply in block.replies] for block in view.history.waiting()}
    releasing = [id for id in ids if id in asking]
    for id in releasing:
        said = comment in replies.get(id, [view.history.last_comments.get(id, "")])
        comment_and_release(
            database, view.history.cards[id], author.name, None if said else f"UNBLOCK: {comment}"
        )
    # Hermes reports a refused release only by a return value, so the board has the last word.
    cards = read_history(database).cards
    for id in releasing:
        if cards[id].status in ("blocked", "triage"):
            raise RulingError(f"{id} has the answer but is still {cards[id].status}; run this command again")
        view.board.vetoes.settle(id)
    return {id: cards[id].status for id in ids}
