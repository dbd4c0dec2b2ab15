"""When a ruling stops applying by itself."""

import re
from datetime import UTC, date, datetime, time, timedelta

from ..storage import timestamp
from .ruling import RulingError

_SPAN = re.compile(r"(\d{1,6}) ?(s|h|d|w|seconds?|hours?|days?|weeks?)")
_UNITS = {"s": "seconds", "h": "hours", "d": "days", "w": "weeks"}


def parse_expiry(typed: str, now: datetime) -> str:
    """A span such as `30d`, a date (the ruling holds through that day), or a time; local unless it says."""
    typed = typed.strip()
    try:
        if span := _SPAN.fullmatch(typed.lower()):
            moment = now + timedelta(**{_UNITS[span[2][0]]: int(span[1])})
        elif len(typed) <= len("2027-01-31"):
            moment = datetime.combine(date.fromisoformat(typed) + timedelta(days=1), time())
        else:
            moment = datetime.fromisoformat(typed)
        moment = moment.astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise RulingError(
            f"cannot read the expiry {typed!r}; write 30d, 12h, 2027-01-31 or 2027-01-31T18:00"
        ) from None
    if moment <= now:
        raise RulingError(f"the expiry {typed!r} is already past")
    return timestamp(moment)
