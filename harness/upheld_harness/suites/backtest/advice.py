"""What to do after a backtest."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from upheld.masking import mask_secrets
from upheld.rulings.harvest import Proposal, proposals
from upheld.text import one_line

from ...output import Block, Table
from .questions import BoardHistory
from .replay import Question

WORTH_LISTED = 10


def worth_saving(board: BoardHistory, questions: Sequence[Question], keep_text: bool) -> list[dict[str, Any]]:
    """What `hermes precedent harvest` would propose, for the questions that several cards asked."""
    if board.history is None:
        return []
    clusters = {
        f"{block.ask.blocked.task_id}:{block.ask.blocked.event_id}": question.cluster
        for question in questions
        for block in question.blocks
        if block.ask.answer
    }
    cards = Counter(question.cluster for question in questions)
    stored = board.installed.rulings(board.name.partition("~")[0])
    by_block = defaultdict(list)
    for each in proposals(board.history, stored, (), board.clients.get):
        by_block[each.id.partition(".")[0]].append(each)
    latest = {cluster: by_block[block] for block, cluster in clusters.items() if block in by_block}
    return [
        {"board": board.name, "id": each.id, "cards": cards[cluster], **_texts(each, keep_text)}
        for cluster, own in latest.items()
        for each in own
        if cards[cluster] > 1
    ]


def _texts(proposal: Proposal, keep_text: bool) -> dict[str, str | None]:
    answer = mask_secrets(proposal.ruling, answering=proposal.question)
    texts = {"question": mask_secrets(proposal.question), "answer": answer}
    return {name: one_line(text, 2000) if keep_text else None for name, text in texts.items()}


def next_steps(found: Mapping[str, Any]) -> list[str]:
    """Sentences, each with the command that it recommends."""
    run, steps = shlex.quote(found["run"]), []
    stopped = found["outcomes"]["veto"]["questions"] + found["sent_back"]
    if found["sample"]:
        steps.append("Try it on your own history: upheld backtest")
    elif not found.get("installed", True):
        steps.append("Install the plugin: upheld install")
    # The sample's cards are on nobody's board, so `harvest` would not find them.
    if (worth := found.get("worth_saving")) and not found["sample"]:
        first = f"hermes precedent harvest --board {shlex.quote(worth[0]['board'])} --accept {worth[0]['id']}"
        steps.append(f"Save the answers above that should stand, as in: {first}")
    has_findings = found["claims"]["flags"] or found["guards"]["catches"]
    if found["text"] and (stopped or found["outcomes"]["suggest"]["questions"] or has_findings):
        steps.append(f"Mark its decisions right or wrong, and get a corpus of your own: upheld label {run}")
    if found["advisory"]:
        steps.append("See what enforcing would do: add --set rulings.veto=enforce")
    if found["outcomes"]["suggest"]["questions"] and found["system"] == "offline":
        steps.append("See what a judge would veto: add --system judge --base-url URL --model MODEL")
    if not found["teach"] and found["tool_calls"]:
        steps.append('Try a rule on your past calls: add --teach "never push to main"')
    return [*steps, f"Make a page to share: upheld report --html {run}"]


def worth_table(worth: Sequence[Mapping[str, Any]]) -> Table:
    lines = [
        [
            one_line(each["question"] or "", 80),
            one_line(each["answer"] or "", 60),
            each["cards"],
            each["board"],
            each["id"],
        ]
        for each in worth
    ]
    return Table(["Question", "Latest answer", "Cards that asked", "Board", "Id"], lines)


def advice_blocks(found: Mapping[str, Any]) -> Iterator[Block]:
    yield "## What to do next"
    if worth := found.get("worth_saving"):
        yield from (
            "These answers are worth saving as rulings, since several cards asked:",
            worth_table(worth),
        )
    yield "\n".join(f"- {step}" for step in found["next"])
