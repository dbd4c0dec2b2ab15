"""A person's verdict on a veto. Each step first looks whether it is done, so running it again is safe."""

from dataclasses import dataclass, field, replace

from ...kanban import Card, our_comment
from ...masking import mask_secrets
from ...rulings import Author, Board, RulingError
from ...rulings.aftermath import FINISHED, asks_again, next_block
from ...rulings.citations import split_explanation
from ...rulings.log import checked_text
from ...rulings.messages import without_note
from ...rulings.trail import Label, Stopped, Verdict
from ...storage import now
from ...text import one_line
from ..hermes import Hermes
from .answer import Request, answer
from .board_views import BoardView, read_boards, whole_id
from .boards import board_databases, stored_boards
from .cards import comment_on, create_follow_up, wait_for_board


@dataclass
class Reviewed:
    board: str
    task_id: str
    id: str
    """The veto's, as the list of vetoes gives it."""
    ruling_id: str
    question: str
    verdict: Verdict
    status: str | None = None
    """The card's, after an overturn. None if it is no longer on the board."""
    offers_follow_up: bool = False
    follow_up: str | None = None
    notes: list[str] = field(default_factory=list)

    def text(self) -> str:
        heading = f"{self.verdict.capitalize()}: {self.ruling_id} on {self.task_id}"
        return "\n".join([f"{heading}, which asked: {one_line(self.question, 300)}", *self.notes])


def confirm(
    hermes: Hermes, task_id: str, author: Author, board: str | None = None, veto: str | None = None
) -> Reviewed:
    store, stopped = _find(hermes, task_id, board, veto)
    result = _reviewed(store, stopped, "confirmed")
    add = store.log.read().added.get(result.ruling_id, {})
    if stopped.label and stopped.label.verdict == "overturned" and result.question in add.get("never", ()):
        store.log.forget_wording(result.ruling_id, result.question, author)
        result.notes.append(f"{result.ruling_id} can stop this wording again. The card is left as it is.")
    _label(store, stopped, result, author, None)
    return result


def overturn(
    hermes: Hermes,
    task_id: str,
    text: str | None,
    author: Author,
    board: str | None = None,
    veto: str | None = None,
    follow_up: bool = False,
) -> Reviewed:
    """`text` is the right answer. It is that card's alone, and becomes no ruling."""
    text = None if text is None else checked_text("the answer", text)
    store, stopped = _find(hermes, task_id, board, veto)
    result = _reviewed(store, stopped, "overturned")
    view = _view(hermes, store.name)
    card = view.history.cards.get(result.task_id) if view else None
    if follow_up and not (card and card.status in FINISHED):
        raise RulingError(f"{result.task_id} has not finished on its board, so it needs no follow-up")
    if view and card:
        wait_for_board(view.database)  # So that a locked board changes nothing.
    if result.ruling_id in store.log.read().added:
        store.log.add_never(result.ruling_id, result.question, author)
        result.notes.append(
            f"{result.ruling_id} will never stop this wording again. If the ruling is wrong, retire it."
        )
    earlier = stopped.label.answer if stopped.label else None
    masked = mask_secrets(text, answering=result.question) if text else earlier
    if view and card:
        _tell_card(hermes, view, card, stopped, text, author, result)
        result.offers_follow_up = card.status in FINISHED and not result.follow_up
    else:
        result.notes.append("The card is no longer on the board, so it was not told.")
    _label(store, stopped, result, author, masked)
    if view and card and follow_up and result.offers_follow_up:
        result.follow_up, result.offers_follow_up = (
            _follow_up(view, card, text or earlier, author, result),
            False,
        )
        label = _label(store, stopped, result, author, masked)
        # So that the ruling does not stop the same question there, in other words.
        store.trail.set_label(replace(label, task_id=result.follow_up, verdict="inherited", follow_up=None))
    if result.follow_up:
        result.notes.append(f"The follow-up card is {result.follow_up}.")
    return result


def _find(hermes: Hermes, typed: str, board: str | None, veto: str | None) -> tuple[Board, Stopped]:
    """The veto that was named, or else the card's latest. A block that was only sent back comes last."""
    boards = stored_boards(hermes, board)
    task_id = whole_id(typed, (name for each in boards for name in each.trail.card_names()))
    found = [(each, stopped) for each in boards for stopped in each.trail.of(task_id).stopped]
    if veto is not None:
        found = [(each, stopped) for each, stopped in found if stopped.id == veto.strip().lower()]
    if not found:
        which = "no veto" if veto is None else f"no veto {one_line(veto, 40)}"
        raise RulingError(f"{one_line(task_id, 80)} has {which}; `hermes precedent vetoes` lists them")
    if len(names := {each.name for each, _ in found}) > 1:
        raise RulingError(f"{task_id} is on {len(names)} boards; choose one with --board")
    return max(found, key=lambda pair: (pair[1].kind != "sent_back", pair[1].veto.created_at))


def _question(stopped: Stopped) -> str:
    """The words that were matched, with secrets masked."""
    return mask_secrets(split_explanation(without_note(stopped.veto.reason))[0]).strip()


def _reviewed(board: Board, stopped: Stopped, verdict: Verdict) -> Reviewed:
    veto = stopped.veto
    result = Reviewed(board.name, veto.task_id, stopped.id, veto.ruling_id, _question(stopped), verdict)
    result.follow_up = stopped.label.follow_up if stopped.label else None
    for other in board.trail.of(veto.task_id).stopped:
        if not other.label and other.kind != "sent_back" and not _is_same(other, stopped):
            result.notes.append(
                f"This card has another veto, which --veto {other.id} reviews: "
                f"{one_line(_question(other), 150)}"
            )
    return result


def _is_same(one: Stopped, other: Stopped) -> bool:
    return (one.veto.ruling_id, _question(one)) == (other.veto.ruling_id, _question(other))


def _label(board: Board, stopped: Stopped, result: Reviewed, author: Author, text: str | None) -> Label:
    """A worker that asked the very same thing twice needs only one verdict."""
    veto = stopped.veto
    label = Label(
        task_id=veto.task_id,
        ruling_id=veto.ruling_id,
        question=result.question,
        verdict=result.verdict,
        asked_at=veto.created_at,
        labelled_at=now(),
        author=author.name,
        client=veto.client,
        answer=text,
        follow_up=result.follow_up,
    )
    for each in board.trail.of(veto.task_id).stopped:
        if _is_same(each, stopped):
            board.trail.set_label(replace(label, asked_at=each.veto.created_at))
    return label


def _view(hermes: Hermes, board: str) -> BoardView | None:
    """None if the board is gone."""
    if board not in board_databases(hermes):
        return None
    views, problems = read_boards(hermes, board)
    if not views:
        raise RulingError("; ".join(problems))
    return views[0]


def _tell_card(
    hermes: Hermes,
    view: BoardView,
    card: Card,
    stopped: Stopped,
    text: str | None,
    author: Author,
    result: Reviewed,
) -> None:
    waits = _waits_on(view, card, stopped)
    earlier = stopped.label if stopped.label and stopped.label.verdict == "overturned" else None
    is_news = (
        text
        and not waits
        and (not earlier or earlier.answer != mask_secrets(text, answering=result.question))
    )
    if not earlier or is_news:
        said = (
            f"{author.name} found that {result.ruling_id} does not answer: {one_line(result.question, 300)}"
        )
        right = f"\nThe right answer for this card: {text}" if is_news else ""
        comment_on(view.database, card.id, author.name, our_comment(said + right))
    result.status = card.status
    if text and waits:
        request = Request(card.id, text, once=True, board=view.board.name)
        result.status = answer(hermes, request, author).released[card.id]
    if text and card.status in FINISHED:
        result.notes.append(f"Your answer is a comment on {card.id}, and binds no other card.")
    elif text:
        result.notes.append(f"{card.id} has the answer, which binds no other card, and is {result.status}.")
    elif waits:
        result.notes.append(f"{card.id} waits in the inbox for the right answer.")


def _waits_on(view: BoardView, card: Card, stopped: Stopped) -> bool:
    """Whether the card is waiting on this question. An answer must not release it from some other one."""
    asked = [each for each in view.questions if each.card.id == card.id]
    blocks = [block for block in view.history.blocks if block.task_id == card.id]
    if block := next_block(stopped, blocks):
        is_open = block in view.history.waiting() or block.unanswered
        return bool(asked) and is_open and block is blocks[-1] and asks_again(stopped, block)
    return any(each.vetoed_by == stopped.veto.ruling_id for each in asked)


def _follow_up(view: BoardView, card: Card, text: str | None, author: Author, result: Reviewed) -> str:
    right = f"The right answer:\n{text}" if text else "Nobody has answered it yet, so ask with kanban_block."
    body = (
        f"{card.id} was finished on a wrong answer. Its worker asked:\n{result.question}\n\n"
        f"It was pointed to {result.ruling_id}, which does not answer that. {right}\n\n"
        f"Check what {card.id} did, and put right whatever rests on the wrong answer."
    )
    title = f"Put right: {one_line(card.title, 150)}"
    return create_follow_up(view.database, card, author.name, title, body, key=f"upheld-overturn-{result.id}")
