"""A board's rulings as a Markdown page."""

import re
from collections.abc import Sequence

from ..text import one_line
from .records import Record

_MARKUP = re.compile(r"[\\`*_\[\]<>#|&~!$]|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def markdown(board: str, records: Sequence[Record]) -> str:
    parts = [f"# Rulings of board {_text(board)}"]
    for record in records:
        retirement = record.get("retirement") or {}
        facts = {
            "Saved": f"{record['created_at'][:10]} by {record['author']}",
            "Client": record.get("client"),
            "From card": record.get("source_task"),
            "Also asked as": " / ".join(record.get("also", ())),
            "Never stops": " / ".join(record.get("never", ())),
            "Advice only": record.get("advice_only") and "yes",
            "Keys": ", ".join(record["keys"]),
            "Expires": record.get("expires_at"),
            "Retired": retirement and f"{retirement['created_at'][:10]}: {retirement['reason']}",
            "Replaced by": retirement.get("replaced_by"),
        }
        parts += [
            f"## {record['id']}: {_text(record['question'])}",
            "\n\n".join(_text(line) for line in record["ruling"].splitlines() if line.strip()),
            "\n".join(f"- {name}: {_text(str(value))}" for name, value in facts.items() if value),
        ]
    return "\n\n".join(parts)
