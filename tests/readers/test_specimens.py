"""Real files from NLM, BioASQ and researchers, against counts that were made without meshdb."""

import csv

import pyarrow.parquet as pq
import pytest

from meshdb.readers.discovery import UnknownFormat
from tests.readers.reading import read, refusal
from tests.shared import SHARED_DATA, needs_shared

pytestmark = needs_shared
ARTICLES, MESH = SHARED_DATA / "medline/specimens", SHARED_DATA / "mesh/specimens"
MENDED_BY = {
    "tables/cohen_2006_UrinaryIncontinence.csv": {"mesh": "keywords", "year": ""},
    "tables/pubmed_cardiovascular_disease_treatment.jsonl": {"pmid": "id"},
}


def expected_in(folder):
    rows = csv.DictReader((folder / "expected.csv").read_text().splitlines()) if folder.is_dir() else []
    return [(row["file"], [int(count) for count in list(row.values())[1:]]) for row in rows]


@pytest.fixture(scope="module")
def known_names():
    return pq.read_table(SHARED_DATA / "mesh/releases.parquet", columns=["name"])["name"].unique().to_pylist()


@pytest.mark.parametrize(("file", "expected"), expected_in(ARTICLES))
def test_article_counts(file, expected, known_names):
    columns = MENDED_BY.get(file, {})
    for field in columns:
        assert f"--column {field}=" in refusal(ARTICLES / file)
    if file.endswith(".jsonl"):
        assert "'0001-01-01T00:00:00Z' holds no four-digit year" in refusal(ARTICLES / file, **columns)
        columns = {**columns, "year": ""}
    rows = read(ARTICLES / file, known_names=known_names, **columns)
    headings = [len(row["names"]) for row in rows if not row["deleted"]]
    assert [len(headings), sum(map(bool, headings)), sum(headings), len(rows) - len(headings)] == expected


@pytest.mark.parametrize(("file", "expected"), [row for row in expected_in(MESH) if "mtrees" not in row[0]])
def test_vocabulary_counts(file, expected):
    rows = read(MESH / file)
    assert [
        sum(row["ui"].startswith("D") for row in rows),
        sum(len(row.get("tree_numbers", [])) for row in rows),
        sum(len(row["previous_indexing"]) for row in rows),
    ] == expected


@pytest.mark.parametrize(
    ("path", "records"),
    [
        (MESH / "supp2016_picks.xml", 19),
        (MESH / "supp2017_head.xml", 5),
        (ARTICLES / "bioasq/name_id_mapping2013.txt.gz", 26_853),
        (ARTICLES / "bioasq/name_id_mapping_2014.txt.gz", 27_149),
    ],
)
def test_record_counts(path, records):
    assert len({row["ui"] for row in read(path)}) == records


def test_xml_and_ascii_agree_on_a_real_record():
    from_ascii, from_xml = read(MESH / "d2013_head.bin")[0], read(MESH / "desc2014_sample.xml")[0]
    assert (from_xml["name"], from_xml["introduced"]) == ("Calcimycin", 1984)
    assert sorted(from_ascii.pop("entry_terms")) == sorted(from_xml.pop("entry_terms"))
    assert from_ascii == {**from_xml, "concept_names": None}


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        (MESH / "mtrees2014.bin.gz", "tree file"),
        (MESH / "desc2014.dtd", "DTD"),
        (MESH / "mshnew2014.txt", "list of changes"),
        (MESH / "replace2014.txt", "list of changes"),
        (ARTICLES / "bioasq/MeSHparent_child_mapping.txt.gz", "parent-child"),
        (SHARED_DATA / "mesh/README.md", "is not BioASQ JSON"),
        (SHARED_DATA / "medline/README.md", "is not BioASQ JSON"),
    ],
)
def test_what_is_not_loaded_says_why(path, reason):
    with pytest.raises(UnknownFormat, match=reason):
        read(path)
