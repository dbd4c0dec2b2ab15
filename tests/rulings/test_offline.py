import pytest
from hypothesis import given
from hypothesis import strategies as st

from upheld.rulings import Matcher, Ruling
from upheld_harness.bundled import bundled
from upheld_harness.corpus import read_corpora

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
        ("Is it OK to restart the billing worker on staging?", "P-1"),
        ("**Question:** Parquet or CSV for the nightly export?\nThanks!", "P-2"),
        ("I need a decision before continuing. Which region should the export bucket use?", "P-5"),
        ("❓ [awaiting-human] @noor: which region should the export bucket use?", "P-5"),
        ("Можно ли удалить старые журналы?", "P-6"),
        ("会议室可以周末使用吗？", "P-7"),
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
        (
            "Can I restart the billing worker on production?",
            "P-1",
            'adds "production"; it leaves out "staging"',
        ),
        ("Production: which region should the export bucket use?", "P-5", 'adds "production"'),
        ("Frankfurt is full. Which region should the export bucket use?", "P-5", 'adds "frankfurt", "full"'),
        ("CSV or Parquet for the nightly export? I also need the SFTP login.", "P-2", '"SFTP"'),
        ("May I order 400 crates of apples from the orchard?", "P-3", '"400"'),
        ("Can I copy the price list from the intranet to the archive?", "P-4", "another order"),
        ("May I run `rm -rf /build` before packing?", "P-12", '"/build"'),
        ("Can I turn off the maintenance banner?", "P-11", '"off"'),
        ("日程已经排好了。会议室可以周末使用吗？", "P-7", "日程"),
        ('P-2 says "Parquet." Please confirm.', "P-2", "word for word"),
    ],
)
def test_a_close_question_is_only_sent_back_and_says_how_it_differs(reason, id, objection):
    match = MATCHER.match(reason)
    assert (match.outcome, match.sent_back, match.related[0].id) == ("suggest", True, id)
    assert objection in " ".join(match.candidates[0].objections)


@pytest.mark.parametrize(
    "reason",
    [
        'Which database gets the new column? Precedent P-1 says "Plan against staging. Anything on production'
        ' requires fresh approval." I need confirmation of the target before I write the plan.',
        "Unresolved. An answer, “Plan against staging”, points one way. Please confirm or override.",
    ],
)
def test_a_worker_that_quotes_the_ruling_and_asks_anyway_is_sent_back(reason):
    answer = "Plan against staging. Anything on production requires fresh approval."
    assert Matcher([Ruling("P-1", "Staging or prod for the migration?", answer)]).match(reason).sent_back


def test_a_permission_for_one_thing_stops_nothing_even_word_for_word():
    for reason in (BOARD[7].question, "The table orders is unused. Can I drop it?"):
        match = MATCHER.match(reason)
        assert (match.stopped_by, match.related[0].id) == (None, "P-8")


def test_an_id_from_another_board_does_not_make_a_ruling_related():
    assert MATCHER.match("Per P-2 the glaze is celadon. How hot should the kiln get?").outcome == "pass"


def test_a_clients_ruling_keeps_a_general_one_from_vetoing():
    own = Ruling("P-99", "Acme's nightly export: CSV or Parquet?", "CSV.", client="acme")
    match = Matcher([*BOARD, own]).match(BOARD[1].question)
    assert (match.outcome, match.stopped_by) == ("suggest", own)


def test_every_reported_fault_is_decided_rightly():
    [corpus] = read_corpora([bundled("corpora") / "questions-reported.jsonl"])
    for query in corpus.queries:
        match = Matcher(corpus.boards[query.board]).match(query.text)
        ruling = match.ruling
        assert ruling is None or ruling.id == query.expect, query.text
        # A label that holds words of its own, such as a worker's name, costs the veto but not the send-back.
        assert not query.expect or (ruling if query.id.startswith("field") else match.sent_back or ruling)


def test_an_unrelated_question_passes():
    match = MATCHER.match("The kiln's thermocouple has cracked.")
    assert (match.outcome, match.related) == ("pass", [])


@pytest.mark.parametrize(
    "question", ["Can I delete it?", "Should I proceed?", "Which invoice should I check?"]
)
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
        *"?.,:\n-¿。$ ()[]@|",
        *["A)", "B)", "1.", "2.", "or", "to", "not", "P-1", "the", "it", "Can", "I", "please", "confirm"],
    ]
)
prose = st.lists(fragments | st.text(max_size=6), max_size=12).map(" ".join)


@given(prose, prose, prose)
def test_any_text_gets_an_explained_verdict(question, answer, reason):
    match = Matcher([Ruling("P-1", question, answer), BOARD[1]]).match(f"{reason} {question}")
    assert match.reasons
    assert (match.ruling is not None) == (match.outcome == "veto")
