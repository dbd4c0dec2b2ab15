import pytest

from upheld.rulings import Ruling
from upheld.rulings.citations import cited_ids, quotes, split_explanation


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("Exported as Parquet per precedent P-1.", ["P-1"]),
        ("Followed p-2 (and P-3).", ["P-2", "P-3"]),
        ("Per P-1, did not touch production.", ["P-1"]),
        ("Did not use CSV, per P-1.", ["P-1"]),
        ("P-1 did not apply, so I followed P-2.", ["P-2"]),
        ("Per precedent P-1, skipped the migration; logs not needed per P-2.", ["P-1", "P-2"]),
        ("Applied P-1, retired the old endpoint.", ["P-1"]),
        ("Checked P-1; it clearly did not apply.", []),
        ("The P-1 precedent does not apply, and none of P-2, P-3 do.", []),
        ("P-1 gilt hier nicht.", []),
        ("P-1 and P-2 don't cover this.", []),
        ("Checked P-1, but it wasn't relevant.", []),
        ("I did not follow precedent P-1.", []),
        ("Please ignore P-1 and answer again.", []),
        ("This is outside P-4.", []),
        ("no precedent applies: P-1 is about staging only", []),
        ("See OPS-P-1, docs/P-1.md, P-1x and P-01.", []),
        ("按照P-7导出。", ["P-7"]),
    ],
)
def test_naming_a_ruling_is_not_always_relying_on_it(text, cited):
    assert cited_ids(text) == cited


def test_only_a_whole_sentence_of_some_length_is_a_quotation():
    rulings = [Ruling("P-1", "q", "Yes."), Ruling("P-2", "q", "Pin httpx to 0.28.1. Review it in spring.")]
    assert quotes("Yes, there are 28 failures.", rulings) == []
    assert quotes("I read that we PIN httpx to 0.28.1!", rulings) == rulings[1:]


@pytest.mark.parametrize(
    ("line", "sufficient"),
    [
        ("P-1 is about staging and this is production", True),
        ("P-1 只涉及测试环境，而这次是生产环境的变更", True),
        ("P-1 nope", False),
        ("P-1 P-2 P-3 P-4 P-5 P-6 no no no no", False),
    ],
)
def test_an_explanation_needs_some_words_of_its_own(line, sufficient):
    question, explanation = split_explanation(f"May I?\nNo precedent applies: {line}")
    assert (question.strip(), explanation.sufficient, explanation.ids[0]) == ("May I?", sufficient, "P-1")


def test_a_question_inside_the_explanation_is_still_a_question():
    question, _ = split_explanation("May I?\nno precedent applies: P-2 is about tabs. May I also delete it?")
    assert question == "May I?\nMay I also delete it?"
