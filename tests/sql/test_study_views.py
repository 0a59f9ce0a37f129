import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.dumps import article, load_dump, rows
from tests.oracle import Study

NAMES = ["DNA", "DNA, Bacterial", "Humans", "Mice", "O'Brien Test", "Rats", "Zinc", "pH"]
RECORDS = st.builds(
    article,
    st.integers(1, 90),
    st.sampled_from([None, 2012, 2013, 2013, 2014, 2014, 2015, 2015]),
    st.lists(st.sampled_from(NAMES), min_size=1, max_size=6),
)


@settings(max_examples=6)
@given(
    st.dictionaries(st.integers(2014, 2017), st.lists(RECORDS, min_size=30, max_size=60), min_size=2, max_size=3),
    st.integers(0, 2),
    st.integers(4, 8),
    st.integers(1, 4),
)
def test_views_equal_a_plain_count(new_db, dumps, drop_top, keep_top, neighbors):
    db = new_db()
    for mesh_year, records in dumps.items():
        load_dump(db, mesh_year, records)
    db.config(years="2013-2015", drop_top=drop_top, keep_top=keep_top, neighbors=neighbors)
    Study(dumps, range(2013, 2016), drop_top, keep_top, neighbors).check(db)


def test_a_year_comes_from_the_earliest_later_dump_and_a_redated_article_counts_once(db):
    load_dump(db, 2014, [article(1, 2013, ["A"]), article(2, 2013, ["A", "B"]), article(3, 2014, ["Thin"])])
    load_dump(db, 2016, [article(1, 2013, ["Later"]), article(2, 2014, ["B"]), article(3, 2014, ["A"])])
    assert rows(db, "SELECT year, pmid, snapshot FROM year_articles ORDER BY pmid") == [
        (2013, 1, "bioasq-2014"),
        (2013, 2, "bioasq-2014"),
        (2014, 3, "bioasq-2016"),
    ]
    assert rows(db, "SELECT year, descriptor, articles, year_articles, year_headings FROM descriptor_usage") == [
        (2013, "A", 2, 2, 3),
        (2013, "B", 1, 2, 3),
        (2014, "A", 1, 1, 1),
    ]
    db.config(snapshot="bioasq-2016")
    assert rows(db, "SELECT year, pmid FROM year_articles ORDER BY pmid") == [(2013, 1), (2014, 2), (2014, 3)]


def test_of_two_dumps_of_one_year_the_larger_serves(db):
    load_dump(db, 2014, [article(1, 2013, ["A"])], snapshot="a-cut")
    load_dump(db, 2014, [article(1, 2013, ["A"]), article(2, 2013, ["A"])], snapshot="whole")
    assert rows(db, "SELECT snapshot, articles FROM study_years") == [("whole", 2)]


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        (dict.fromkeys(range(2010, 2021), 2), range(2013, 2020)),
        ({2013: 1, 2014: 30, 2015: 1, 2016: 30, 2017: 30, 2018: 30, 2019: 2}, range(2014, 2019)),
        (dict.fromkeys(range(2000, 2009), 2), range(2002, 2009)),
    ],
)
def test_default_years(db, sizes, expected):
    load_dump(db, 2020, [article(year * 100 + n, year, ["A"]) for year, size in sizes.items() for n in range(size)])
    assert [year for (year,) in rows(db, "SELECT year FROM study_years")] == list(expected)


def test_neighbors_of_any_descriptor_in_any_year(db):
    records = [article(1, 1999, ["DNA", "B", "C"]), article(2, 1999, ["DNA", "C"]), article(3, 1999, ["DNA, B", "E"])]
    load_dump(db, 2020, [*records, article(4, 2019, ["DNA", "F"])])
    assert rows(db, "SELECT rank, neighbor, articles FROM neighbors('dna', 1999)") == [(1, "C", 2), (2, "B", 1)]
    assert rows(db, "FROM neighbors(?, ?)", ["unknown", 1999]) == []


def test_articles_shows_the_newest_version(db):
    load_dump(db, 2016, [article(1, 2014, ["A"], "New.")])
    load_dump(db, 2015, [article(1, 2013, ["A"], "Old."), article(2, None, ["A"], "Only.")])
    assert rows(db, "SELECT pmid, year, abstract FROM articles ORDER BY pmid") == [
        (1, 2014, "New."),
        (2, None, "Only."),
    ]
