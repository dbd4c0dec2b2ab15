import pytest

from upheld_harness.suites.backtest.agreement import compare_answers

FORMAT = "Should the export be CSV or Parquet?"
MAY = "May I delete the old thumbnails?"
WHERE = "Where should I run the migration?"
DAYS = "How many days should we keep the logs?"
MILL = "Which mill should we order the rye flour from?"
REGION = "Which region should hold the bucket?"

CASES = {
    "agrees": [
        (FORMAT, "Parquet.", "Use Parquet, as before"),
        (FORMAT, "Parquet", "Parquet, not CSV."),
        (FORMAT, "Parquet for the export", "OK, go with parquet"),
        (FORMAT, "Parquet", "Parquet, the analysts need the types."),
        (MAY, "Yes", "Sure, go ahead."),
        (MAY, "Yes", "No problem."),
        (MAY, "Yes.", "Yes, delete them."),
        (MAY, "No.", "No, do not delete them."),
        (WHERE, "prod", "On production."),
        (DAYS, "30", "Keep them 30 days."),
        ("Sort by: A) name B) date?", "date", "B"),
        (MILL, "Order rye flour from Tern Valley Mill.", "Tern Valley"),
        (REGION, "eu-west-1", "Use eu-west-1 again."),
        ("Which database?", "Postgres", "PostgreSQL"),
    ],
    "differs": [
        (FORMAT, "Parquet.", "CSV this week, the agency needs it."),
        (FORMAT, "Parquet, not CSV", "CSV, not Parquet"),
        (FORMAT, "Use Parquet", "Don't use Parquet"),
        (MAY, "Yes", "No"),
        (MAY, "Yes, go ahead", "Do not delete them."),
        (WHERE, "staging", "prod"),
        (DAYS, "30", "90"),
        (DAYS, "Keep them for 30 days.", "90 days. The auditor asks for it."),
        (MILL, "Order rye flour from Tern Valley Mill.", "Order from Ashgrove."),
        (REGION, "eu-west-1", "Use ap-west-1"),
    ],
    "unclear": [
        (FORMAT, "Parquet", "Parquet is too slow"),
        (FORMAT, "Parquet", "Parquet, unless it is for the agency"),
        (FORMAT, "Parquet with snappy", "Parquet with zstd"),
        (FORMAT, "Parquet", "Same as before"),
        (FORMAT, "Parquet", "See the wiki"),
        (FORMAT, "Yes", "OK"),
        (MAY, "Yes", "Yes, but back them up first"),
        (MAY, "Yes", "Yes, on staging"),
        (MAY, "Yes", "Ask Imke"),
        (DAYS, "90 days", "3 months"),
        (DAYS, "30 days", "30 weeks"),
        (DAYS, "At least 30", "30"),
        ("Which way do I copy?", "From staging to prod", "From prod to staging"),
    ],
}


@pytest.mark.parametrize(
    ("verdict", "question", "one", "other"), [(v, *case) for v in CASES for case in CASES[v]]
)
def test_the_verdict_is_the_same_either_way_round(verdict, question, one, other):
    assert (compare_answers(question, one, other), compare_answers(question, other, one)) == (
        verdict,
        verdict,
    )
