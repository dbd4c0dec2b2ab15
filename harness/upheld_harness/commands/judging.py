"""`--write-prompts`, for the commands that can ask a judge."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..console import note, show_json

if TYPE_CHECKING:
    from ..asking import Judges, Prompt


def write_unanswered(
    path: Path,
    prompts: Mapping[str, "Prompt"],
    judges: "Judges",
    inputs: Sequence[Path | None],
    as_json: bool,
) -> None:
    from ..asking.replies import write_prompts
    from ..runs import check_target

    check_target(path, inputs, "--write-prompts")
    unanswered = {
        id: each.messages for id, each in prompts.items() if any(id not in own for own in judges.values())
    }
    write_prompts(path, unanswered)
    if as_json:
        show_json({"prompts": len(unanswered), "file": str(path)})
    note(f"Wrote {len(unanswered)} prompts to {path}")
