import gzip
import zipfile
from pathlib import Path

import pytest

from meshdb.errors import InputError
from meshdb.readers.discovery import FORMATS, UnknownFormat, find_sources, recognise
from meshdb.readers.naming import file_number_of, mesh_year_of
from meshdb.readers.source import Source
from tests.formats import ARTICLE_WRITERS, Article, write_xlsx
from tests.readers.reading import read, refusal


def test_folders_and_zips(tmp_path, saved):
    for name in ("b/2.xml", "b/1.xml", ".git/config", "b/.DS_Store", "~$a.xlsx"):
        saved("text", name)
    (tmp_path / "b/loop").symlink_to(tmp_path)
    write_xlsx(tmp_path / "a.xlsx", [])
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        for name in ("z.json", "in/", "in/y.json", "__MACOSX/in/._y.json", ".hidden"):
            archive.writestr(name, "")
    assert [(source.path.relative_to(tmp_path).as_posix(), source.member) for source in find_sources(tmp_path)] == [
        ("a.xlsx", None),
        ("b/1.xml", None),
        ("b/2.xml", None),
        ("c.zip", "in/y.json"),
        ("c.zip", "z.json"),
    ]


def test_paths_and_encodings_that_do_not_exist(tmp_path, saved):
    assert "no such file" in refusal(tmp_path / "absent")
    assert "holds no files" in refusal(tmp_path)
    for encoding in ("utf-9", "base64"):
        with pytest.raises(InputError, match="no such encoding"):
            find_sources(saved("text"), encoding)


def test_content_decides_inside_a_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (name, write) in enumerate(ARTICLE_WRITERS.items(), 1):
            archive.write(write(tmp_path / name, [Article(number, headings=["Humans"])]), f"{number}.txt")
    names = [recognise(source).name for source in find_sources(tmp_path / "all.zip")]
    assert names == ["bioasq", "pubmed-xml", "medline-text", *["table"] * 5]
    assert [row["pmid"] for row in read(tmp_path / "all.zip")] == list(range(1, 9))


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.xml.gz", gzip.compress(b"<PubmedArticleSet>" + bytes(range(256)))[:-30], "download it again"),
        ("a.xml.gz", b"\n<!DOCTYPE html><html><body>503</body></html>", "is a web page"),
        ("a.txt", b'<?xml version="1.0" ?>\n<!DOCTYPE eFetchResult>\n<eFetchResult><ERROR/>', "is a web page"),
        ("a.xml.gz", b"404 Not Found", "is not BioASQ JSON"),
        ("a.xml.gz", bytes(500), "is not text"),
        ("allMeSH_2020.json", b'{"detail": "Log in first."', "is not BioASQ JSON"),
        ("d2020.bin", bytes(500), "is not text"),
        ("a.txt", b"", "is empty"),
        ("a.txt", b"\xef\xbb\xbf\r\n", "is empty"),
        ("a.zip", b"PK\x03\x04 and no more", "cut short"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "save it as xlsx"),
        ("a.xz", b"\xfd7zXZ\0", "unpack it first"),
    ],
)
def test_damaged_data_is_never_passed_over(saved, name, content, problem):
    with pytest.raises(InputError, match=problem) as raised:
        read(saved(content, name))
    assert not isinstance(raised.value, UnknownFormat)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pubmed25n0001.xml.gz.md5", "MD5(pubmed25n0001.xml.gz)= 0123456789abcdef\n"),
        ("README.txt", "Files of 2025, from NLM.\n\nPubMed\n\nEach has a PMID, a title, and more than 1 heading.\n"),
        ("README.md", "| column | meaning |\n| --- | --- |\n| pmid | 1 a row |\n"),
        ("pubmed25n0001_stats.html", "<html><body>30000</body></html>"),
        ("figure.png", b"\x89PNG\r\n\x1a\n" + bytes(50)),
        ("qual2020.xml", "<QualifierRecordSet/>"),
        ("run.json", '{"documents":[{"pmid":1,"labels":[]}]}'),
        ("one.txt", "é"),
    ],
)
def test_other_files_can_be_passed_over(saved, name, content):
    with pytest.raises(UnknownFormat):
        read(saved(content, name))


@pytest.mark.parametrize(
    ("name", "format_name", "year", "number"),
    [
        ("allMeSH_2018.zip", "bioasq", 2018, None),
        ("ALLMESH2018", "bioasq", 2018, None),
        ("allMeSH.zip", "bioasq", None, None),
        ("articles_2018.json", "bioasq", None, None),
        ("pubmed25n0001.xml.gz", "pubmed-xml", 2025, 1),
        ("Medline16N0812.xml", "pubmed-xml", 2016, 812),
        ("efetch_2018.xml", "pubmed-xml", None, None),
        ("citations_2019.nbib", "medline-text", None, None),
        ("allMeSH_2018.csv", "table", None, None),
        ("DESC2020.XML", "mesh-xml", 2020, None),
        ("desc2020 (copy of 2024-01-05).xml", "mesh-xml", 2020, None),
        ("mesh_2019_or_2020.xml", "mesh-xml", None, None),
        ("d2020.bin", "mesh-ascii", 2020, None),
        ("supp2020.xml", "mesh-supplement", 2020, None),
        ("name_id_mapping2013.txt", "name-ui", 2013, None),
    ],
)
def test_what_names_tell(name, format_name, year, number):
    format = next(format for format in FORMATS if format.name == format_name)
    for source in (Source(Path("2001", name)), Source(Path("download.zip"), f"2001/{name}")):
        assert (mesh_year_of(source, format), file_number_of(source)) == (year, number)


def test_a_members_own_year_comes_before_its_zips():
    format = next(format for format in FORMATS if format.name == "mesh-xml")
    assert mesh_year_of(Source(Path("mesh_2024.zip"), "desc2019.xml"), format) == 2019
