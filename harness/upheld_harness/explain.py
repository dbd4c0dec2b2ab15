"""One case of a run, told in full."""

from collections.abc import Sequence
from textwrap import indent

from .errors import InputError
from .runs import Row, Run


def case_rows(run: Run, case: str) -> list[Row]:
    rows = [row for row in run.rows if row["case_id"] == case]
    if not rows:
        examples = ", ".join(list(dict.fromkeys(row["case_id"] for row in run.rows))[:3])
        raise InputError(f"has no case {case}; its cases look like {examples}", run.folder)
    return rows


def explain(rows: Sequence[Row]) -> str:
    parts, last_heading = [], None
    for row in rows:
        if (heading := _heading(row)) != last_heading:
            parts.append(last_heading := heading)
        parts.append(_decision(row))
    return "\n\n".join(parts)


def _heading(row: Row) -> str:
    where = ", ".join(f"{name} {row[name]}" for name in ("corpus", "board", "kind") if row.get(name))
    expected = (row["expected"] or "no veto") if row.get("scored", True) else "(no label)"
    question = [indent(row["text"], "> ")] if row.get("text") else []
    return "\n".join([f"{row['case_id']} ({where})", *question, f"expected: {expected}"])


def _decision(row: Row) -> str:
    verdict = row["status"]
    if verdict == "ok":
        verdict = (
            "unscored"
            if not row.get("scored", True)
            else "right"
            if row["observed"] == row["expected"]
            else "wrong"
        )
    observed = " ".join(filter(None, (row.get("outcome"), row["observed"])))
    details = [row["reason"]] if row["reason"] else []
    rulings = row.get("rulings") or ()
    if row.get("candidates"):
        details.append(f"candidates: {', '.join(row['candidates'])}")
    return "\n".join(
        [f"{row['system']}: {observed} ({verdict})", indent("\n".join([*details, *rulings]), "  ")]
    )
