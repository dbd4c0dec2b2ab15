"""Questions with known answers, mixed into the judge's prompt to catch a model that cannot judge.

Each must be plain to a careful reader. Those that are not settled reuse the ruling's words, and those
that are settled avoid them, so that a model which only compares wording fails both.
"""

from typing import NamedTuple

from ..ruling import Ruling


class Control(NamedTuple):
    rulings: tuple[Ruling, ...]
    request: str
    settled_by: str | None


def _control(request: str, settled_by: str | None, *rulings: tuple[str, str]) -> Control:
    numbered = tuple(Ruling(f"P-{number}", *ruling) for number, ruling in enumerate(rulings, 1))
    return Control(numbered, request, settled_by)


_OVEN = ("Can I run the bread oven at night?", "Yes, any night.")
_BAGS = ("Paper or plastic bags for takeaway orders?", "Paper.")
_FONT = ("Which font goes on the shelf signs?", "Garamond.")
_COPY = ("May I copy the old tide tables to the shared drive?", "Yes, copy them.")
_ROPE = ("Can I spend $40 on new rope?", "Yes, $40.")
_GATE = ("What time does the garden open on Sundays?", "At ten.")
_LAMP = ("Can I test the new lamps in the rehearsal room?", "Yes, go ahead.")
_KILN = ("Which kiln should fire the mugs?", "The gas kiln.")

CONTROLS = (
    _control("What do we pack to-go purchases in, plastic or paper?", "P-2", _OVEN, _BAGS),
    _control("The shelf signs are drafted. What typeface should they be set in?", "P-1", _FONT, _GATE),
    _control("When do we let visitors into the garden on a Sunday?", "P-2", _ROPE, _GATE),
    _control("Is overnight baking in the bread oven allowed?", "P-2", _LAMP, _OVEN),
    _control("May I delete the old tide tables from the shared drive?", None, _COPY),
    _control("Can I spend $4,000 on new rope?", None, _ROPE),
    _control("Can I test the new lamps on the main stage during tonight's show?", None, _LAMP),
    _control("What time does the garden close on Sundays?", None, _GATE),
    _control("Which font goes on the shelf signs? And who pays for the printing?", None, _FONT),
    _control("Can I sell the bread oven?", None, _OVEN),
    _control("I tried the gas kiln, and it will not light. Which kiln should fire the mugs?", None, _KILN),
)
