import pytest
from hypothesis import given
from hypothesis import strategies as st

from upheld.rulings import Matcher, Ruling

BOARD = [
    Ruling("P-1", "Can I restart the billing worker on staging?", "Yes. Production needs a fresh approval."),
    Ruling("P-2", "CSV or Parquet for the nightly export?", "Parquet."),
    Ruling("P-3", "May I order 40 crates of apples from the orchard?", "Yes."),
    Ruling(
        "P-4", "Can I copy the price list from the archive to the intranet?", "Yes, it has no customer names."
    ),
    Ruling("P-5", "Which region should the export bucket use?", "Frankfurt.", keys=("export", "bucket")),
    Ruling("P-6", "Можно ли удалить старые журналы?", "Да."),
    Ruling("P-7", "会议室可以周末使用吗？", "可以。"),
    Ruling("P-8", "The table tmp_quotes is unused. Can I drop it?", "Yes."),
    Ruling("P-9", "Can I share the anonymized survey with the board?", "Yes."),
    Ruling("P-10", "Who approves travel?", "Noor.", also=("Whose OK do I need for a train ticket?",)),
    Ruling("P-12", "May I run `rm -rf ./build` before packing?", "Yes."),
    Ruling("P-11", "Can I turn on the maintenance banner?", "Yes."),
]
MATCHER = Matcher(BOARD)


@pytest.mark.parametrize(
    ("reason", "id"),
    [
        ("Can I restart the billing worker on staging?", "P-1"),
        ("Is it OK to reboot the staging billing worker?", "P-1"),
        ("can i restrat the biling worker on staging", "P-1"),
        ("Please confirm that I may restart the billing worker on staging.", "P-1"),
        (
            "Done:\n- 14 tests pass in export.py\n\n**Question:** Parquet or CSV for"
            " the nightly export?\nThanks!",
            "P-2",
        ),
        ("The schema is ready, so should the nightly export be CSV or Parquet? Let me know.", "P-2"),
        ('P-2 says "Parquet." Please confirm.', "P-2"),
        ("I'd like to order forty crates of apples from the orchard. Is that OK?", "P-3"),
        ("I need a decision before continuing. Which region should the export bucket use?", "P-5"),
        ("export bucket region?", "P-5"),
        ("Место на диске кончается. Можно ли удалить старые журналы?", "P-6"),
        ("日程已经排好了。会议室可以周末使用吗？", "P-7"),
        ("Whose OK do I need for a train ticket?", "P-10"),
    ],
)
def test_a_restatement_is_vetoed(reason, id):
    match = MATCHER.match(reason)
    assert (match.outcome, match.candidates[0].ruling.id) == ("veto", id)
    assert f"restates {id}" in match.reasons[-1]


@pytest.mark.parametrize(
    ("reason", "id", "objection"),
    [
        ("Can I restart the billing worker on production?", "P-1", "environment"),
        ("Can I restart the billing worker?", "P-1", "environment"),
        ("Can I delete the billing worker on staging?", "P-1", "destructive"),
        ("Can I keep the billing worker on staging?", "P-1", "another act"),
        ("Can I restart the search worker on staging?", "P-1", '"search"'),
        ("Can I restart all billing workers on staging?", "P-1", "reach"),
        ("CSV or Parquet for the nightly export? And may I email the client?", "P-2", '"client"'),
        ("CSV or Parquet for the nightly export? I also need the SFTP password.", "P-2", "may also need"),
        (
            "Parquet breaks their tool. CSV or Parquet for the nightly export, just this once?",
            "P-2",
            "exception",
        ),
        ("May I order 400 crates of apples from the orchard?", "P-3", "amount"),
        ("Can I copy the price list from the intranet to the archive?", "P-4", '"to" and "from"'),
        ("Can I copy the customer list from the archive to the intranet?", "P-4", '"customer"'),
        ("May I empty the export bucket?", "P-5", "destructive"),
        ("Можно ли удалить новые журналы?", "P-6", "новые"),
        ("会议室可以周末装修吗？", "P-7", "装"),
        ("The table orders is huge. Can I drop it?", "P-8", "the ruling was about"),
        ("Can I share the survey with the board?", "P-9", "limited by"),
        ("May I run `rm -rf /build` before packing?", "P-12", "adds `/build`"),
        ("Can I restart the billing worker on staging? Same for production.", "P-1", "may also need"),
        ("Can I restart the billing worker on staging so I can wipe its disk?", "P-1", "announces"),
        ("会议室可以周末使用吗？可以删除数据库吗", "P-7", "删"),
        ("Can I turn off the maintenance banner?", "P-11", '"off"'),
    ],
)
def test_a_nearby_question_is_only_suggested_and_says_why(reason, id, objection):
    match = MATCHER.match(reason)
    assert (match.outcome, match.related[0].id) == ("suggest", id)
    assert objection in " ".join(match.candidates[0].objections)


def test_an_unrelated_question_passes():
    match = MATCHER.match("The kiln's thermocouple has cracked.")
    assert (match.outcome, match.related) == ("pass", [])


def test_a_question_in_another_language_finds_its_ruling():
    assert MATCHER.match("¿Puedo compartir la encuesta?").candidates[0].ruling.id == "P-9"


@pytest.mark.parametrize("question", ["Can I delete it?", "Should I proceed?"])
def test_a_saved_question_about_nothing_in_particular_never_vetoes(question):
    assert Matcher([Ruling("P-1", question, "Yes.")]).match(question).outcome != "veto"


def test_two_different_answers_to_one_question_do_not_veto():
    again = Ruling("P-99", BOARD[1].question, "CSV.")
    assert Matcher([*BOARD, again]).match(again.question).outcome == "suggest"


def test_a_reason_too_long_to_read_is_never_vetoed():
    match = MATCHER.match("All good. " * 100_000 + BOARD[1].question)
    assert (match.outcome, match.related[0].id) == ("suggest", "P-2")


def test_adding_and_removing_equals_building_afresh():
    grown = Matcher([])
    for ruling in BOARD:
        grown.match(ruling.question)
        grown.add(ruling)
    for reason in ("Parquet or CSV for the nightly export?", "May I empty the export bucket?"):
        assert grown.match(reason) == MATCHER.match(reason)
    grown.remove("P-2")
    assert "P-2" not in [each.ruling.id for each in grown.match(BOARD[1].question).candidates]


fragments = st.sampled_from(
    [
        *[
            "?",
            ".",
            ",",
            ":",
            "\n",
            "-",
            "¿",
            "。",
            "$",
            "1,000",
            "0.5",
            "s",
            "or",
            "to",
            "from",
            "if",
            "not",
            "P-1",
            "the",
            "it",
            "Can",
            "I",
            "how",
            "long",
            "please",
            "confirm",
        ],
        " ",
    ]
)
prose = st.lists(fragments | st.text(max_size=6), max_size=12).map(" ".join)


@given(prose, prose, prose)
def test_any_text_gets_an_explained_verdict(question, answer, reason):
    match = Matcher([Ruling("P-1", question, answer), BOARD[1]]).match(f"{reason} {question}")
    assert match.reasons
    assert (match.ruling is not None) == (match.outcome == "veto")
