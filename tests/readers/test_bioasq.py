import gzip
import json
import zipfile

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshdb.errors import InputError
from meshdb.readers import source as source_module
from meshdb.readers.discovery import find_sources, recognise
from meshdb.readers.fields import tidy, tidy_column
from meshdb.readers.format import ReadOptions
from tests.dumps import article

TRAP = 'Braces },{"pmid": 7} and ]} in a µ-text, costing €5.'
RECORDS = [article(pmid, 2013, ["DNA", "DNA, Bacterial"], f"{TRAP} {pmid}") for pmid in range(1, 41)]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]
JOINED = ",\n".join(LINES)
SHAPES = {
    "closing on its own line": '{"articles":[\n' + JOINED + "\n]}\n",
    "closing attached": '{"articles": [\n' + JOINED + "]}",
    "the early header": "{'articles'=[\n" + JOINED + "\n]}",
    "windows line ends": ('{"articles":[\n' + JOINED + "\n]}\n").replace("\n", "\r\n"),
    "cut by hand after a comma": '{"articles":[\n' + JOINED + ",\n]}",
    "a comma after the list": '{"articles":[' + JOINED + "],}",
    "minified": json.dumps({"articles": RECORDS}, separators=(",", ":")),
    "pretty": json.dumps({"articles": RECORDS}, indent=2, sort_keys=True),
    "bare array": json.dumps(RECORDS),
    "json lines": "\n".join(LINES) + "\n\n",
}


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(source_module, "BLOCK_BYTES", 701)


def read(path):
    [source] = find_sources(path)
    format = recognise(source)
    assert format.name == "bioasq"
    return pa.Table.from_batches(format.read(source, ReadOptions())).to_pylist()


def written(tmp_path, text, encoding="utf-8"):
    (tmp_path / "dump.json").write_bytes(text.encode(encoding))
    return tmp_path / "dump.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_articles(tmp_path, shape, encoding):
    found = read(written(tmp_path, SHAPES[shape], encoding))
    assert [(a["pmid"], a["year"], a["abstract"], a["names"]) for a in found] == [
        (pmid, 2013, f"{TRAP} {pmid}", ["DNA", "DNA, Bacterial"]) for pmid in range(1, 41)
    ]


def test_packed_dumps(tmp_path):
    text = SHAPES["the early header"]
    (tmp_path / "dump.gz").write_bytes(gzip.compress(text.encode()))
    with zipfile.ZipFile(tmp_path / "dump.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("dump.json", text)
    assert read(tmp_path / "dump.gz") == read(tmp_path / "dump.zip") == read(written(tmp_path, text))


def test_windows_1252_after_a_long_plain_start(tmp_path):
    records = [*(article(pmid, 2013, ["A"]) for pmid in range(1, 50)), article(50, 2013, ["A"], "At 37°C.")]
    text = json.dumps({"articles": records}, ensure_ascii=False)
    assert read(written(tmp_path, text, "cp1252"))[-1]["abstract"] == "At 37°C."


def test_years_and_pmids_as_text_or_numbers(tmp_path):
    years = {"1950 Jan-Feb": 1950, "2000Jun 8-21": 2000, "Winter 1998-1999": 1998, 2017: 2017, None: None, "": None}
    records = [article(1, None, []) | {"year": year, "pmid": pmid} for pmid, year in enumerate(years, 1)]
    found = read(written(tmp_path, json.dumps({"articles": records})))
    assert [(a["pmid"], a["year"]) for a in found] == list(enumerate(years.values(), 1))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: text.index(LINES[29]) + 50], "record 30, line 31: the file ends here"),
        (lambda text: text[: text.index(LINES[29])], "line 30: the file ends here"),
        (lambda text: text.replace('"pmid": "17"', '"pmid": "seventeen"'), "record 17, line 18: .*pmid"),
        (lambda text: text.replace(', "pmid": "17"', ""), "record 17, line 18: .*pmid"),
        (lambda text: text.replace(LINES[4], LINES[4].replace('"year":', '"year"')), "record 5, line 6: .*malformed"),
        (lambda text: text.replace(LINES[4], json.dumps(RECORDS[4] | {"meshMajor": "A; B"})), "record 5.*meshMajor"),
        (lambda text: text + text, "record 40, line 41"),
    ],
)
def test_a_damaged_dump_is_refused_with_the_place(tmp_path, damage, message):
    with pytest.raises(InputError, match=f"dump.json: .*{message}"):
        read(written(tmp_path, damage(SHAPES["closing on its own line"])))


@given(st.lists(st.none() | st.text("aé\u2013 \n\t\0\xa0\x85\u1680\u2009\u205f\u3000", max_size=5), max_size=6))
def test_tidying_a_column_equals_tidying_each_text(texts):
    assert tidy_column(texts).to_pylist() == [tidy(text) for text in texts]
