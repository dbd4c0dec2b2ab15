"""The latest claims that were contradicted or unbacked. The log holds no text, so neither does this."""

from ...claims.log import FlagLog
from ...claims.settings import Settings
from .paging import Json
from .viewer import Viewer

_LATEST = 10


def flags(viewer: Viewer) -> Json:
    log = FlagLog(viewer.hermes.store())
    totals = log.totals()
    return {
        "mode": Settings.parse(viewer.hermes.settings("claims")).mode,
        "totals": {severity: totals[severity] for severity in ("high", "medium", "low")},
        "rows": [entry._asdict() for entry in log.latest(_LATEST)],
    }
