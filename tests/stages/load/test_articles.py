from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.dumps import rows
from tests.formats import ARTICLE_WRITERS, Article, Heading, write_medline_text, write_pubmed_xml

REVISIONS = st.lists(st.tuples(st.integers(1, 5), st.integers(1, 2), st.sampled_from([2018, 2019, 2019])), max_size=4)
UPDATES = st.lists(st.tuples(REVISIONS.filter(bool), st.sets(st.integers(1, 5), max_size=2)), min_size=3, max_size=4)


@settings(max_examples=6)
@given(UPDATES, st.randoms(use_true_random=False), st.sampled_from([None, 2019]))
def test_updates_in_any_order_equal_applying_them_by_number(new_db, updates, chance, only_year):
    db, files, versions = new_db(), [], {}
    for number, (revisions, deleted) in enumerate(updates, 1):
        records = [
            Article(pmid, year, [f"File {number} row {row}"], abstract=f"{number} {row}", version=version)
            for row, (pmid, version, year) in enumerate(revisions)
        ]
        files.append(write_pubmed_xml(db.warehouse.folder / f"pubmed21n{number:04}.xml", records, deleted))
        versions |= {(record.pmid, record.version): record for record in records}
        versions = {key: record for key, record in versions.items() if not (key[1] == 1 and key[0] in deleted)}
    newest = {pmid: record for (pmid, _), record in sorted(versions.items())}
    expected = [(a.pmid, a.headings[0], a.abstract) for a in newest.values() if only_year in (None, a.year)]
    chance.shuffle(files)
    for group in (files[:1], files[1:2], files[2:]):
        db.load(group, years=only_year)
    assert rows(db, "SELECT pmid, descriptor, abstract FROM headings JOIN articles USING (pmid) ORDER BY 1") == expected
    assert rows(db, "SELECT articles FROM snapshots") == [(len(expected),)]


def test_of_two_exports_the_later_revision_wins_then_the_one_with_headings(db, tmp_path):
    newer = [Article(1, 2019, ["New"], revised=date(2021, 1, 1)), Article(2, 2019, ["Indexed"])]
    older = [Article(1, 2019, ["Old"], revised=date(2020, 1, 1)), Article(3, 2019), Article(2, 2019)]
    db.load(write_medline_text(tmp_path / "a.nbib", newer))
    db.load(write_medline_text(tmp_path / "b.nbib", older))
    assert rows(db, "SELECT pmid, descriptor FROM headings ORDER BY pmid") == [(1, "New"), (2, "Indexed")]
    assert rows(db, "SELECT articles, without_headings FROM snapshots") == [(3, 1)]


def test_major_topics_method_and_completion_are_kept(db, tmp_path):
    headings = [Heading("Liver", "D008099", major=True), Heading("Humans", "D006801")]
    record = Article(1, 2023, headings, abstract=None, indexing_method="Automated", completed=date(2023, 5, 4))
    db.load(write_pubmed_xml(tmp_path / "pubmed25n0001.xml", [record]))
    assert rows(db, "SELECT descriptor, ui, is_major FROM headings ORDER BY 1") == [
        ("Humans", "D006801", False),
        ("Liver", "D008099", True),
    ]
    assert rows(db, "SELECT indexing_method, completed, abstract FROM articles") == [
        ("Automated", date(2023, 5, 4), None)
    ]
    assert rows(db, "SELECT neighbor FROM neighbors('D008099', 2023)") == [("Humans",)]


TEXTS = st.lists(st.sampled_from(["µg", "<b>", "&amp;", '"x"', "=1+1", "a;b", "c,", "},{", " ", "\n"]), max_size=6)
ARTICLES = st.builds(
    Article,
    st.integers(1, 10**8),
    st.integers(1950, 2019),
    st.lists(st.sampled_from(["Humans", "DNA, Bacterial", "Sjogren's Syndrome"]), unique=True, min_size=1),
    TEXTS.map(lambda words: " ".join(["Title", *words])),
    TEXTS.map(lambda words: " ".join(["Abstract", *words])),
)


@settings(max_examples=3)
@given(st.lists(ARTICLES, min_size=2, max_size=4, unique_by=lambda record: record.pmid))
def test_every_format_gives_the_same_tables(new_db, records):
    db = new_db()
    records.append(Article(10**8 + 1, 2019, ["Humans", "Mice"]))  # so that the tables show their separator
    for name, write in ARTICLE_WRITERS.items():
        db.load(write(db.warehouse.folder / name, records), mesh_year=2020, snapshot=name)
    expected = sorted((a.pmid, a.year, name, len(ARTICLE_WRITERS)) for a in records for name in a.headings)
    assert rows(db, "SELECT pmid, year, descriptor, count(*) FROM headings GROUP BY ALL ORDER BY ALL") == expected
    assert rows(db, "SELECT pmid, title, abstract FROM texts ORDER BY pmid") == sorted(
        (a.pmid, " ".join(a.title.split()), " ".join(a.abstract.split())) for a in records
    )
