"""What `vetoes`, `overturn` and `confirm` say, in the terminal and in a chat."""

from ..activity import VETO_KINDS, Filter, Listing, Readings, activity, parse_since
from ..activity_text import activity_text
from ..hermes import Hermes
from . import actions, verdicts
from .slash_flags import first_word, last_flags, unquoted

SHOWN_IN_CHAT = 10


def vetoes(
    hermes: Hermes, board: str | None, since: str | None, *, unreviewed: bool, limit: int | None = None
) -> Listing:
    wanted = Filter(None if since is None else parse_since(since), VETO_KINDS, board, unreviewed)
    return activity(hermes, wanted, 0, limit, Readings())


def listing_text(listing: Listing, *, in_chat: bool = False) -> str:
    parts = [activity_text(listing.rows) or "Nothing to list."]
    if older := listing.total - len(listing.rows):
        parts.append(f"{older:,} older ones are not shown; give --limit {listing.total} for all.")
    if any(row["kind"] in VETO_KINDS and not row["verdict"] for row in listing.rows):
        command = "/ruling" if in_chat else "hermes precedent"
        parts.append(f'Right? {command} confirm TASK. Wrong? {command} overturn TASK "the right answer"')
    return "\n\n".join(parts)


def follow_up_offer(reviewed: verdicts.Reviewed, command: str) -> str:
    return (
        f"{reviewed.task_id} has finished. For a linked card that puts its work right:\n"
        f"  {command} overturn {reviewed.task_id} --veto {reviewed.id} --follow-up"
    )


def vetoes_in_chat(hermes: Hermes, text: str) -> str | None:
    text, flags = last_flags(text, ("since", "limit"), ("unreviewed",))
    limit = flags.get("limit", str(SHOWN_IN_CHAT))
    if text or not limit.isdecimal() or len(limit) > 9:
        return None
    found = vetoes(
        hermes, flags.get("board"), flags.get("since"), unreviewed="unreviewed" in flags, limit=int(limit)
    )
    return "\n\n".join([listing_text(found, in_chat=True), *found.problems])


def confirm_in_chat(hermes: Hermes, text: str) -> str | None:
    task_id, flags = last_flags(text, ("veto",))
    if len(task_id.split()) != 1:
        return None
    return verdicts.confirm(
        hermes, task_id, actions.person("slash"), flags.get("board"), flags.get("veto")
    ).text()


def overturn_in_chat(hermes: Hermes, text: str) -> str | None:
    text, flags = last_flags(text, ("veto",), ("follow-up",))
    task_id, said = first_word(text)
    if not task_id:
        return None
    author, board, veto = actions.person("slash"), flags.get("board"), flags.get("veto")
    reviewed = verdicts.overturn(
        hermes, task_id, unquoted(said) or None, author, board, veto, "follow-up" in flags
    )
    offer = [follow_up_offer(reviewed, "/ruling")] if reviewed.offers_follow_up else []
    return "\n".join([reviewed.text(), *offer])
