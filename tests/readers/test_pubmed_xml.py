from datetime import date

import pytest

from meshdb.readers import source
from tests.formats import Article, write_pubmed_xml
from tests.readers.reading import read, refusal

MATH = 'xmlns:mml="http://www.w3.org/1998/Math/MathML"'


def document(article="", citation="", attributes="", prolog=""):
    return (
        f"{prolog}<PubmedArticleSet><PubmedArticle><MedlineCitation{attributes}><PMID Version='2'>7</PMID>"
        f"<Article>{article}</Article>{citation}</MedlineCitation></PubmedArticle></PubmedArticleSet>"
    )


HEADINGS = """<MeshHeadingList>
<MeshHeading><DescriptorName UI="D1" MajorTopicYN="Y">Own</DescriptorName></MeshHeading>
<MeshHeading><DescriptorName UI="D2" MajorTopicYN="N">Plain</DescriptorName>
  <QualifierName>a</QualifierName></MeshHeading>
<MeshHeading><DescriptorName UI="D3">Qualified</DescriptorName>
  <QualifierName MajorTopicYN="N">a</QualifierName><QualifierName MajorTopicYN="Y">b</QualifierName></MeshHeading>
<MeshHeading><DescriptorName UI="D1" MajorTopicYN="N">Own</DescriptorName></MeshHeading>
</MeshHeadingList>"""


def test_headings_are_distinct_and_major_by_any_star(saved):
    (row,) = read(saved(document(citation=HEADINGS)))
    assert (row["pmid"], row["version"]) == (7, 2)
    assert (row["names"], row["uis"]) == (["Own", "Plain", "Qualified"], ["D1", "D2", "D3"])
    assert row["major"] == [True, False, True]


@pytest.mark.parametrize(
    ("headings", "attributes", "method"),
    [(HEADINGS, "", "Manual"), (HEADINGS, ' IndexingMethod="Curated"', "Curated"), ("", "", None)],
)
def test_indexing_method(saved, headings, attributes, method):
    assert read(saved(document(citation=headings, attributes=attributes)))[0]["indexing_method"] == method


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<b>Aim:</b> <i>E. coli</i> <i><b>a</b> <b>b</b></i> H<sub>2</sub>O", "Aim: E. coli a b H2O"),
        (f"if <mml:math {MATH}>\n <mml:mi>x</mml:mi>\n <mml:mo>=</mml:mo>\n</mml:math> holds", "if x= holds"),
        ("a<!-- <AuthorList> -->b<?note </AuthorList>?>c &#946;&amp;\u00a0d", "abc β& d"),
        ("<![CDATA[<AuthorList>kept</AuthorList>]]>", "<AuthorList>kept</AuthorList>"),
        (" \n", None),
    ],
)
def test_text_survives_markup(saved, markup, text):
    article = f"<ArticleTitle>{markup}</ArticleTitle><Abstract><AbstractText>{markup}</AbstractText></Abstract>"
    (row,) = read(saved(document(article)))
    assert (row["title"], row["abstract"]) == (text, text)


def test_structured_abstract_and_medline_date(saved):
    article = """<Journal><JournalIssue><PubDate><MedlineDate>Winter 1998-1999</MedlineDate></PubDate></JournalIssue>
    </Journal><Abstract><AbstractText Label="UNLABELLED">One.</AbstractText>
    <AbstractText Label="AIM">Two.</AbstractText>
    <CopyrightInformation>No.</CopyrightInformation></Abstract>"""
    (row,) = read(saved(document(article, "<OtherAbstract><AbstractText>No.</AbstractText></OtherAbstract>")))
    assert (row["year"], row["abstract"]) == (1998, "UNLABELLED: One. AIM: Two.")


def test_a_book_without_a_chapter_has_the_books_title(saved):
    book = "<PMID>3</PMID><Book><BookTitle>Atlas</BookTitle><PubDate><Year>2002</Year></PubDate></Book>"
    path = saved(
        f"<PubmedArticleSet><PubmedBookArticle><BookDocument>{book}</BookDocument></PubmedBookArticle></PubmedArticleSet>"
    )
    assert [(row["pmid"], row["title"], row["year"], row["names"]) for row in read(path)] == [(3, "Atlas", 2002, [])]


@pytest.mark.parametrize("block_bytes", [131, 257, 1 << 20])
def test_dates_and_deletions_wherever_the_blocks_end(tmp_path, monkeypatch, block_bytes):
    monkeypatch.setattr(source, "BLOCK_BYTES", block_bytes)
    days = {"completed": date(2020, 1, 2), "revised": date(2021, 3, 4)}
    rows = read(write_pubmed_xml(tmp_path / "a", [Article(n, title="é" * n, **days) for n in range(1, 40)], [50, 51]))
    assert [(row["pmid"], row["title"]) for row in rows[:-2]] == [(n, "é" * n) for n in range(1, 40)]
    assert all(days.items() <= row.items() for row in rows[:-2])
    assert [row["pmid"] for row in rows if row["deleted"]] == [50, 51]


@pytest.mark.parametrize(
    ("declared", "saved_as", "title"),
    [
        ("utf-8", "utf-16", "Łódź"),
        ("utf-8", "cp1252", "Café"),
        ("ISO-8859-1", "utf-8", "Łódź"),
        ("ISO-8859-2", "iso8859-2", "Łódź"),
    ],
)
def test_encodings(saved, declared, saved_as, title):
    text = document(f"<ArticleTitle>{title}</ArticleTitle>", prolog=f'<?xml version="1.0" encoding="{declared}"?>')
    assert read(saved(text.encode(saved_as)))[0]["title"] == title


def test_the_dtd_is_not_read(saved):
    dtd = saved('<!ENTITY name "from the DTD">', "local.dtd")
    prolog = f'<!DOCTYPE PubmedArticleSet SYSTEM "{dtd}">'
    assert "Entity 'name' not defined" in refusal(saved(document("<ArticleTitle>&name;</ArticleTitle>", prolog=prolog)))


def test_entity_declarations_are_refused(saved):
    prolog = '<?xml version="1.0"?><!-- ]> --><!DOCTYPE PubmedArticleSet [<!-- \' --><!ENTITY a "]>">]>'
    assert "declares XML entities" in refusal(saved(document(prolog=prolog)))


def test_faults_name_their_line(tmp_path, saved):
    text = write_pubmed_xml(tmp_path / "a", [Article(1), Article(2)]).read_text()
    before = text[: text.index('<PMID Version="1">2')]
    assert f"line {before.count(chr(10))}: '2x' is not a PMID" in refusal(saved(text.replace(">2<", ">2x<")))
    assert f"line {before.count(chr(10)) + 1}," in refusal(saved(before))
    assert "not well-formed" in refusal(saved(text.replace("</AuthorList>", "", 1)))
    assert "not well-formed" in refusal(saved(text + text))
