import polars as pl
import pytest

from meshdb.drift.mentions import MentionFinder, Words

TERMS = pl.DataFrame(
    [
        (0, "Arthritis, Rheumatoid", True),
        (1, "Antibodies", True),
        (2, "Ear", True),
        (3, "Leukemia, Lymphoid", True),
        (3, "ALL", False),
        (4, "Alzheimer's Disease", False),
        (5, "T-Lymphocytes", True),
    ],
    ["descriptor", "term", "is_name"],
    orient="row",
)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Rheumatoid arthritis: an antibody.", [0, 1]),
        ("All hearing, each year", []),
        ("EARS (both ears)", [2]),
        ("T lymphocyte counts in Alzheimer\u2019s disease", [4, 5]),
        (None, []),
    ],
)
def test_whole_words_in_any_case_number_or_order(text, named):
    found = MentionFinder(TERMS, 6).find(Words.of(pl.Series([text], dtype=pl.String)))
    assert found.toarray()[0].tolist() == [int(descriptor in named) for descriptor in range(6)]


def test_a_phrase_does_not_run_from_one_text_into_the_next():
    found = MentionFinder(TERMS, 6).find(Words.of(pl.Series(["rheumatoid", "arthritis", "", "ear"])))
    assert found.toarray().sum(axis=1).tolist() == [0, 0, 0, 1]
