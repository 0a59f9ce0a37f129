from tests.dumps import article, load_dump, rows
from tests.formats import Article, write_pubmed_xml

FACTS = "SELECT year, fact, value, reference FROM year_facts"


def year(year, size, headings="AB"):
    return [article(year * 1000 + row, year, headings) for row in range(size)]


def test_a_later_snapshot_shows_that_a_year_was_incomplete_once(db):
    load_dump(db, 2017, year(2015, 100) + year(2016, 30))
    load_dump(db, 2018, year(2015, 105) + year(2016, 100) + year(2017, 100))
    assert rows(db, FACTS) == [(2016, "incomplete", 30, 100)]
    assert "in snapshot" in rows(db, "SELECT description FROM year_facts")[0][0]


def test_neighbours_show_it_too_but_growth_and_one_large_year_do_not(db):
    sizes = {2013: 50, 2014: 100, 2015: 300, 2016: 100, 2017: 55, 2018: 110, 2019: 120}
    load_dump(db, 2020, [each for number, size in sizes.items() for each in year(number, size)])
    assert rows(db, FACTS) == [(2017, "incomplete", 55, 100)]


def test_fewer_headings_per_article(db):
    load_dump(db, 2020, year(2017, 10, "ABCD") + year(2018, 10, "AB") + year(2019, 10, "AB"))
    assert rows(db, FACTS) == [(2018, "indexing depth", 2, 4)]


def test_a_shift_to_automatic_indexing_over_several_years_is_one_fact(db, tmp_path):
    automatic = {2019: 0, 2020: 10, 2021: 20, 2022: 40, 2023: 40}
    articles = [
        Article(number * 100 + row, number, ["A"], indexing_method="Automated" if row < count else None)
        for number, count in automatic.items()
        for row in range(40)
    ]
    db.load(write_pubmed_xml(tmp_path / "efetch.xml", articles))
    assert rows(db, FACTS) == [(2022, "automatic indexing", 1, 0.5)]
