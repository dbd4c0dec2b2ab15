"""The routes under /api/plugins/upheld/, for the dashboard tab and the Desktop page.

Hermes checks the session token before any of them runs. They validate, and call `upheld.host.views`.
"""

import hashlib
import importlib
import importlib.util
import json
import sys
from collections.abc import Callable
from pathlib import Path as FilePath
from types import ModuleType
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Response
from pydantic import BaseModel, ConfigDict, Field


def _load_views() -> ModuleType:
    """Hermes loads this file alone, and may not have imported the plugin, so it loads its own copy."""
    folder = FilePath(__file__).resolve().parents[1] / "upheld"
    name = f"upheld_{hashlib.sha256(bytes(folder)).hexdigest()[:12]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
        if spec is None or spec.loader is None:
            raise ImportError(f"{folder} is not the Upheld package")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return importlib.import_module(f"{name}.host.views")


views = _load_views()
router = APIRouter()
_memory = views.Memory()


def _caller(profile: Annotated[str | None, Query(max_length=64)] = None) -> Callable[..., Response]:
    def call(view: Callable[..., Any], *args: object) -> Response:
        # The profile is set here, since FastAPI may run a dependency and its route on different threads.
        try:
            with views.viewing(_memory, profile) as viewer:
                reply = view(viewer, *args)
        except views.REFUSALS as error:
            raise HTTPException(views.status_of(error), views.reason_of(error)) from None
        # ASCII, because stored text can hold half a surrogate pair, which UTF-8 cannot.
        return Response(
            json.dumps(reply), media_type="application/json", headers={"Cache-Control": "no-store"}
        )

    return call


def _page(offset: Annotated[int, Query(ge=0)] = 0, limit: Annotated[int, Query(ge=1, le=100)] = 25) -> object:
    return views.Page(offset, limit)


Call = Annotated[Callable[..., Response], Depends(_caller)]
Page = Annotated[object, Depends(_page)]
Name = Annotated[str, Path(max_length=64)]
Words = Annotated[str, Query(max_length=500)]


class _Body(BaseModel):
    """Only the shape is checked here. The store has the limits on text, and better words for them."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Preview(_Body):
    task_id: str
    rev: str
    text: str | None = None
    question: str | None = None
    expires: str | None = None
    general: bool = False
    standing: bool = False
    all_boards: bool = False


class Answer(Preview):
    use: str | None = None
    once: bool = False
    replace: bool = False
    release_all: bool = False
    cards: Annotated[list[str], Field(max_length=1000)] | None = None


class Approval(_Body):
    calls: Annotated[list[str], Field(min_length=1, max_length=100)]


class Refusal(Approval):
    reason: str


class Verdict(_Body):
    veto: str


class Overturn(Verdict):
    text: str | None = None
    follow_up: bool = False


class Draft(_Body):
    question: str
    ruling: str
    keys: str = ""
    expires: str | None = None
    client: str | None = None
    replaces: Annotated[list[str], Field(max_length=20)] = []
    all_boards: bool = False


class Retirement(_Body):
    reason: str
    replaced_by: str | None = None


class Advice(_Body):
    advice_only: bool


class Wording(_Body):
    wording: str


class Lesson(_Body):
    text: str
    all_profiles: bool = False


class Upload(_Body):
    name: Annotated[str, Field(max_length=255)]
    text: str
    dry_run: bool = False


class Switch(_Body):
    enabled: bool


@router.get("/status")
def status(call: Call) -> Response:
    return call(views.status.summary)


@router.get("/inbox")
def inbox(call: Call, page: Page) -> Response:
    return call(views.inbox.listing, page)


@router.post("/boards/{board}/previews")
def preview_answer(call: Call, board: Name, body: Preview) -> Response:
    return call(views.inbox.preview, board, body.rev, body.model_dump(exclude={"rev"}))


@router.post("/boards/{board}/answers")
def answer(call: Call, board: Name, body: Answer) -> Response:
    return call(views.inbox.answer, board, body.rev, body.model_dump(exclude={"rev"}))


@router.get("/boards/{board}/cards/{id}")
def card(call: Call, board: Name, id: Name) -> Response:
    return call(views.cards.card, board, id)


@router.post("/boards/{board}/cards/{id}/approve")
def approve_calls(call: Call, board: Name, id: Name, body: Approval) -> Response:
    return call(views.approvals.approve, board, id, body.calls)


@router.post("/boards/{board}/cards/{id}/refuse")
def refuse_calls(call: Call, board: Name, id: Name, body: Refusal) -> Response:
    return call(views.approvals.refuse, board, id, body.calls, body.reason)


@router.get("/activity")
def activity(
    call: Call, page: Page, since: Words = "", kind: Words = "", board: Words = "", unreviewed: bool = False
) -> Response:
    return call(views.activity.listing, since, kind, board, unreviewed, page)


@router.get("/summary")
def summary(call: Call, since: Words = "") -> Response:
    return call(views.activity.figures, since)


@router.post("/boards/{board}/cards/{id}/confirm")
def confirm_veto(call: Call, board: Name, id: Name, body: Verdict) -> Response:
    return call(views.activity.confirm, board, id, body.veto)


@router.post("/boards/{board}/cards/{id}/overturn")
def overturn_veto(call: Call, board: Name, id: Name, body: Overturn) -> Response:
    return call(views.activity.overturn, board, id, body.veto, body.text, body.follow_up)


@router.get("/boards/{board}/rulings")
def rulings(
    call: Call, board: Name, page: Page, q: Words = "", status: Literal["active", "retired", "all"] = "active"
) -> Response:
    return call(views.rulings.listing, board, q, status, page)


@router.get("/boards/{board}/rulings/{id}")
def ruling_history(call: Call, board: Name, id: Name, page: Page) -> Response:
    return call(views.rulings.history, board, id, page)


@router.post("/boards/{board}/drafts")
def review_draft(call: Call, board: Name, body: Draft) -> Response:
    return call(views.rulings.review, board, views.rulings.Draft(**body.model_dump()))


@router.post("/boards/{board}/rulings")
def add_ruling(call: Call, board: Name, body: Draft) -> Response:
    return call(views.rulings.add, board, views.rulings.Draft(**body.model_dump()))


@router.post("/boards/{board}/rulings/{id}/retire")
def retire_ruling(call: Call, board: Name, id: Name, body: Retirement) -> Response:
    return call(views.rulings.retire, board, id, body.reason, body.replaced_by)


@router.post("/boards/{board}/rulings/{id}/restore")
def restore_ruling(call: Call, board: Name, id: Name) -> Response:
    return call(views.rulings.restore, board, id)


@router.post("/boards/{board}/rulings/{id}/advice")
def set_advice_only(call: Call, board: Name, id: Name, body: Advice) -> Response:
    return call(views.rulings.set_advice_only, board, id, body.advice_only)


@router.post("/boards/{board}/rulings/{id}/forget")
def forget_wording(call: Call, board: Name, id: Name, body: Wording) -> Response:
    return call(views.rulings.forget, board, id, body.wording)


@router.post("/boards/{board}/rulings/{id}/share")
def share_ruling(call: Call, board: Name, id: Name) -> Response:
    return call(views.rulings.share, board, id)


@router.post("/boards/{board}/rulings/{id}/erase")
def erase_ruling(call: Call, board: Name, id: Name) -> Response:
    return call(views.rulings.erase, board, id)


@router.get("/rules")
def rules(call: Call, page: Page) -> Response:
    return call(views.corrections.rules, page)


@router.post("/rules")
def teach_rule(call: Call, body: Lesson) -> Response:
    return call(views.corrections.teach, body.text, body.all_profiles)


@router.post("/rules/{id}")
def switch_rule(call: Call, id: Name, body: Switch) -> Response:
    return call(views.corrections.switch, id, body.enabled)


@router.get("/tasks")
def tasks(call: Call, page: Page) -> Response:
    return call(views.corrections.tasks, page)


@router.get("/catches")
def catches(call: Call) -> Response:
    return call(views.corrections.catches)


@router.get("/flags")
def flags(call: Call) -> Response:
    return call(views.claims.flags)


@router.post("/export")
def export(call: Call) -> Response:
    return call(views.moving.export)


@router.post("/import")
def import_file(call: Call, body: Upload) -> Response:
    return call(views.moving.import_text, body.name, body.text, body.dry_run)


@router.get("/overview")
def clients(call: Call, page: Page, q: Words = "") -> Response:
    return call(views.clients.overview, q, page)


@router.get("/names")
def client_names(call: Call) -> Response:
    return call(views.clients.names)


@router.get("/record/{id}")
def client_record(call: Call, id: Name) -> Response:
    return call(views.clients.record, id)


@router.get("/session")
def session_binding(call: Call, id: Words) -> Response:
    return call(views.clients.session, id)


@router.get("/doctor")
def library_doctor(call: Call, page: Page) -> Response:
    return call(views.clients.doctor, page)
