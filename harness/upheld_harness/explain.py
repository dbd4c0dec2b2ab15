"""One case of a run, told in full."""

from collections.abc import Sequence
from textwrap import indent

from .errors import InputError
from .output.cases import decision, verdict
from .runs import Row, Run


def case_rows(run: Run, case: str) -> list[Row]:
    ids = run.select("case_id")["case_id"]
    if not (rows := run.rows_at(list(ids.index[ids == case]))):
        examples = ", ".join(ids.unique()[:3])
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
    observed = " ".join(filter(None, (decision(row), row["observed"])))
    judged = verdict(row) if row["status"] == "ok" else row["status"]
    details = [row["reason"]] if row["reason"] else []
    rulings = row.get("rulings") or ()
    if row.get("candidates"):
        details.append(f"candidates: {', '.join(row['candidates'])}")
    return "\n".join(
        [f"{row['system']}: {observed} ({judged})", indent("\n".join([*details, *rulings]), "  ")]
    )
