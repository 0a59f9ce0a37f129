"""The same records, written in each format, read the same."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests import formats
from tests.formats import Article, Descriptor, Heading, Supplement
from tests.readers.reading import read

NAMES = ["Humans", "DNA", "DNA, Bacterial", "Sjögren's Syndrome", "Ca(2+) Mg(2+)-ATPase", "Aged, 80 and over"]
words = st.text("abcXYZ019éµβ≥😀<>&\"',;|=*-.\\/[]{}!?", min_size=1, max_size=12)
texts = st.lists(words, min_size=2, max_size=30).map(" ".join)
headings = st.lists(st.builds(Heading, st.sampled_from(NAMES), major=st.booleans()), unique_by=lambda h: h.name)
articles = st.builds(
    Article,
    pmid=st.integers(1, 45_000_000),
    year=st.none() | st.integers(1800, 2030),
    headings=headings,
    title=st.none() | texts,
    abstract=st.none() | texts,
    journal=st.none() | texts,
)
descriptors = st.builds(
    Descriptor,
    ui=st.from_regex(r"D[0-9]{6}([0-9]{3})?", fullmatch=True),
    name=st.sampled_from(NAMES),
    tree_numbers=st.lists(st.sampled_from(["A01", "C01.150", "D03.438.221"]), unique=True),
    entry_terms=st.lists(st.sampled_from(["Man", "Sicca & Co", "β form"]), unique=True),
    scope_note=st.just("") | texts,
    annotation=st.just("") | texts,
    history_note=st.just("") | texts,
    public_note=st.just("") | texts,
    previous_indexing=st.lists(texts, unique=True, max_size=2),
    introduced=st.none() | st.integers(1960, 2026),
)


@settings(max_examples=20)
@given(st.lists(articles, min_size=1, max_size=4, unique_by=lambda article: article.pmid))
def test_articles(tmp_path_factory, written):
    folder = tmp_path_factory.mktemp("articles")
    stars = [[heading.major for heading in article.mesh] for article in written]
    for name, write in formats.ARTICLE_WRITERS.items():
        rows = read(write(folder / name, written))
        for column in ("pmid", "year", "title", "abstract", "journal"):
            assert [row[column] for row in rows] == [getattr(article, column) for article in written], name
        assert [row["names"] for row in rows] == [[heading.name for heading in article.mesh] for article in written]
        if write is not formats.write_bioasq and any(map(any, stars)):
            assert [row["major"] for row in rows] == stars, name


@given(st.lists(descriptors, min_size=1, max_size=3))
def test_descriptors(tmp_path_factory, written):
    path = tmp_path_factory.mktemp("descriptors") / "release"
    expected = [{**vars(descriptor), "concept_names": []} for descriptor in written]
    assert read(formats.write_mesh_xml(path, written)) == expected
    assert read(formats.write_mesh_xml(path, written, "DateIntroduced")) == expected
    assert read(formats.write_mesh_ascii(path, written)) == [{**row, "concept_names": None} for row in expected]
    assert read(formats.write_name_ui(path, written)) == [
        {**dict.fromkeys(row), "ui": row["ui"], "name": row["name"]} for row in expected
    ]


def test_further_concepts_are_entry_terms_too(tmp_path):
    written = Descriptor("D000001", "Calcimycin", entry_terms=["A23187"], concept_names=["Calcimycin Salt"])
    (row,) = read(formats.write_mesh_xml(tmp_path / "desc.xml", [written]))
    assert (row["entry_terms"], row["concept_names"]) == (["A23187", "Calcimycin Salt"], ["Calcimycin Salt"])


def test_supplements(tmp_path):
    written = [Supplement("C000001", "nivolumab", [Descriptor("D000911", "Antibodies")], ["Opdivo"], ["*DRUGS (1990)"])]
    expected = {"ui": "C000001", "name": "nivolumab", "entry_terms": ["Opdivo"], "previous_indexing": ["*DRUGS (1990)"]}
    assert read(formats.write_supplement_xml(tmp_path / "a", written)) == [{**expected, "mapped_to": ["D000911"]}]
    assert read(formats.write_supplement_ascii(tmp_path / "b", written)) == [{**expected, "mapped_to": ["Antibodies"]}]
