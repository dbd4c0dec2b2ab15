import pytest
from hypothesis import given
from hypothesis import strategies as st

from upheld.rulings import Matcher, Ruling
from upheld.rulings.drafting import draft, with_comment
from upheld.rulings.matching import reach

LETTERS = "When do reminders go out?\nA) A day before\nB) Two hours before\nC) Never\n\nI'd go with B."
INLINE = "For gaps I can (a) leave nulls, (b) interpolate, or (c) carry forward. Which?"
NAMED = "Overlaps? Option 1: never. Option 2: reception may override. I recommend option 2, for emergencies."
EXPORT = "Should the export be CSV or Parquet?"


@pytest.mark.parametrize(
    ("question", "answer", "saved"),
    [
        (LETTERS, "B", "Two hours before"),
        (LETTERS, "Go with a please", "A day before"),
        (LETTERS, "option 3.", "Never"),
        (LETTERS, "the first one, and B for surgery", "A day before, and Two hours before for surgery"),
        (LETTERS, "go with your recommendation", "Two hours before"),
        (LETTERS, "A week before", "A week before"),
        (INLINE, "b, up to ten minutes", "interpolate, up to ten minutes"),
        (INLINE, "Anything but c", "Anything but carry forward"),
        (NAMED, "as you suggest", "reception may override"),
        (
            "Guests or accounts? I recommend accounts with magic links.",
            "your suggestion",
            "accounts with magic links",
        ),
        ("How many replicas do the workers get?", "2", "2"),
        ("How much deposit do commissions take?", "A third.", None),
        ("Is the parser in Rust or C?", "C", "C"),
        ("Should exports have a header row?", "yes", "yes"),
        ("May I add dev dependencies?", "Yes", "Yes"),
        ("`rack` has a patch release. OK to update?", "yes, patch bumps are always fine", None),
        ("May I rewrite the raw files?", "No. Raw files are never edited.", None),
        ("How long between retries?", "Wait 30 seconds.", None),
        ("May I rerun the failed job?", "Yes, without asking me.", None),
    ],
)
def test_a_decision_is_saved_in_words_that_a_stranger_could_apply(question, answer, saved):
    [found] = draft(question, answer)
    assert (found.limit, found.answer) == (None, saved or answer)


@pytest.mark.parametrize(
    ("question", "answer", "limit"),
    [
        ("PR #41 is green. May I merge the PR?", "Yes.", reach.ONE_OFF),
        ("Should I drop the customers table?", "go ahead", reach.ONE_OFF),
        ("The refund for order 1182 is $12. Issue it?", "No", reach.ONE_OFF),
        ("The mailing is drafted. OK to send?", "Send it, thanks", reach.ONE_OFF),
        (EXPORT, "Not sure, let me ask the client", reach.DEFERRAL),
        ("May I restart the till?", "No, wait until Tuesday", reach.DEFERRAL),
        (LETTERS, "option 2 but only for now", reach.FOR_NOW),
        (EXPORT, "Who reads it?", reach.COUNTER_QUESTION),
        (EXPORT, "sorry, wrong card", reach.UNCLEAR),
        (EXPORT, "B", reach.NO_OPTION),
        ("Need a decision, details in the comment.", "Serif.", reach.NO_SUBJECT),
        ("What is the SFTP password?", "swordfish", reach.CONFIDENTIAL),
    ],
)
def test_what_is_not_a_lasting_decision_is_not_saved_and_stops_nothing_if_it_was(question, answer, limit):
    [found] = draft(question, answer)
    assert (found.is_ruling, found.limit) == (False, limit)
    assert draft(question, answer, standing=True)[0].is_ruling == found.could_stand
    if "customers" not in question:  # Stored, a permission that names its one thing holds for that thing.
        assert Matcher([Ruling("P-1", question, answer)]).match(question).stopped_by is None


@pytest.mark.parametrize(
    "answer",
    [
        "No. Never drop customers without asking me.",
        "Check with me each time",
        "Staging yes, but ask me for prod",
    ],
)
def test_ask_me_is_saved_and_never_stops_a_question(answer):
    question = "May I drop unused database tables?"
    assert draft(question, answer)[0].is_ruling
    assert Matcher([Ruling("P-1", question, answer)]).match(question).stopped_by is None


@pytest.mark.parametrize("answer", ["1) yes 2) UTC", "1. yes\n2. UTC", "Q2: UTC, Q1: yes", "1 yes, 2 UTC"])
def test_numbered_answers_keep_what_limits_their_questions(answer):
    found = draft("For the Acme invoices:\n1. Do rows need a header?\n2. Which time zone?\nThanks!", answer)
    assert {(each.question, each.answer) for each in found if each.is_ruling} == {
        ("For the Acme invoices:\nDo rows need a header?", "yes"),
        ("For the Acme invoices:\nWhich time zone?", "UTC"),
    }


def test_a_comment_is_the_question_only_where_the_reason_has_none():
    assert with_comment("Blocked, see my comment above.", EXPORT) == EXPORT
    assert with_comment(EXPORT, "Half done.") == EXPORT
    assert (
        with_comment("Menu font needed; options in the comment.", "A) serif")
        == "Menu font needed\n\nA) serif"
    )


pieces = st.sampled_from(
    [
        *"?.,:\n-|#() ",
        *[
            "A)",
            "B)",
            "a",
            "b",
            "1",
            "2",
            "1)",
            "2.",
            "ii",
            "option",
            "the",
            "first",
            "last",
            "I",
            "recommend",
            "your",
        ],
    ]
)
prose = st.lists(pieces | st.text(max_size=4), max_size=14).map(" ".join)


@given(prose, prose.filter(str.strip), st.booleans())
def test_any_answer_to_any_question_is_drafted(question, answer, standing):
    for each in draft(question, answer.strip(), standing=standing):
        assert each.answer.strip() or not each.is_ruling


def test_a_lead_that_only_announces_the_questions_is_dropped():
    found = draft(
        "Two questions before I finish:\n1) Add a header row?\n2) Should I gzip the output?", "1) yes 2) no"
    )
    assert [each.question for each in found if each.is_ruling] == [
        "Add a header row?",
        "Should I gzip the output?",
    ]
