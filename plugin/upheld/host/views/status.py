"""The few figures that the page's header and Desktop's status item show."""

from ...jobs import JOBS, REPLACES, settings_of
from ...rulings import RulingError
from ...rulings.overview import last_veto
from ...storage import StoreError
from ..hermes import PLUGIN, Hermes
from ..profiles import profiles
from ..rulings.boards import board_name
from ..standing_down import notice
from .boards import board_choices, opened
from .inbox import waiting
from .paging import Json
from .viewer import Viewer


def summary(viewer: Viewer) -> Json:
    board, found = board_name(viewer.hermes.root()), waiting(viewer)
    return {
        "profile": viewer.hermes.profile(),
        "warnings": {job: _warnings(viewer.hermes, job) for job in JOBS},
        "without_plugin": [name for name, each in profiles(viewer.hermes).items() if not each.runs_plugin()],
        "board": board,
        "boards": board_choices(viewer),
        "waiting": len(found.groups),
        "approvals": len(found.approvals),
        **_rulings(viewer, board),
    }


def _warnings(hermes: Hermes, job: str) -> list[str]:
    """Why what the page shows of a job may not be in force."""
    profile = hermes.profile()
    if not hermes.has_enabled(PLUGIN):
        return [
            f"Upheld is not enabled in profile {profile}. Run: hermes -p {profile} plugins enable {PLUGIN}"
        ]
    if hermes.has_enabled(REPLACES[job]):
        return [notice(job)]
    settings = settings_of(job).parse(hermes.settings(job))
    if not settings.enabled:
        command = f"hermes -p {profile} config set plugins.entries.{PLUGIN}.settings.{job}.enabled true"
        return [f"Profile {profile} has {job} switched off. To switch it on, run: {command}"]
    return [f"In profile {profile}, {problem}." for problem in settings.invalid.values()]


def _rulings(viewer: Viewer, board: str) -> Json:
    try:
        with opened(viewer, board) as kept:
            rulings, usage = kept.read().rulings, kept.usage()
            return {
                "active": len(rulings.active),
                "last_veto": last_veto(rulings, usage) if usage.complete else None,
                "cap_reached": bool(kept.capped()),
                "counting": not usage.complete,
                "problem": None,
            }
    except (RulingError, StoreError) as error:  # One damaged log must not hide the other views.
        return {
            "active": None,
            "last_veto": None,
            "cap_reached": False,
            "counting": False,
            "problem": str(error),
        }
