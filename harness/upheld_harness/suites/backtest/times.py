"""Times as a history keeps them, as a run shows them and as a person types them."""

import re
from datetime import UTC, datetime, timedelta

from ...errors import InputError

_SPAN = re.compile(r"(\d{1,5})\s*([mhdw])")
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def read_since(typed: str) -> datetime:
    """A span such as `7d`, or a date or time, which is local unless it says."""
    try:
        if span := _SPAN.fullmatch(typed.strip().lower()):
            return datetime.now(UTC) - timedelta(**{_UNITS[span[2]]: int(span[1])})
        return datetime.fromisoformat(typed.strip()).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise InputError(f"cannot read the time {typed[:60]!r}; write 7d, 12h or 2027-01-31") from None


def seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


def iso_time(at: float | None) -> str | None:
    try:
        return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if at else None
    except (ValueError, OverflowError, OSError):
        return None
