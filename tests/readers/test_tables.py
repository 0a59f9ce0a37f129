import gzip
from datetime import date

import pytest

from meshdb.errors import InputError
from tests.formats import Article, write_parquet, write_workbook, write_xlsx
from tests.readers.reading import read, refusal

NAMES = ["DNA, Bacterial", "Crohn's Disease"]


def table(*cells, header="mesh"):
    quoted = (cell.replace('"', '""') for cell in cells)
    return f"pmid,year,{header}\n" + "".join(f'{pmid},2020,"{cell}"\n' for pmid, cell in enumerate(quoted, 1))


@pytest.mark.parametrize(
    "cell",
    [
        "DNA, Bacterial; Crohn's Disease;",
        "DNA, Bacterial|Crohn's Disease|DNA, Bacterial",
        "DNA,\u00a0Bacterial\0\nCrohn\u2019s Disease",
        '["DNA, Bacterial", "Crohn\\u0027s Disease"]',
        "['DNA, Bacterial', \"Crohn's Disease\"]",
        "['DNA, Bacterial'\n \"Crohn's Disease\"]",
        "[np.str_('DNA, Bacterial'), np.str_('Crohn\\'s Disease')]",
        'c("DNA, Bacterial", "Crohn\'s Disease")',
        '{"DNA, Bacterial",Crohn\'s Disease}',
        "DNA, Bacterial/analysis; Crohn's Disease / drug therapy",
        "D004269:DNA, Bacterial; D003424:Crohn's Disease / Q000188:drug therapy",
        "DNA, Bacterial (D004269); Crohn's Disease [D003424]",
    ],
)
def test_spellings_of_headings(saved, cell):
    assert read(saved(table(cell)))[0]["names"] == NAMES


@pytest.mark.parametrize("cell", ["D004269; D000077594/Q000188", "d004269, D000077594", "['D004269' 'D000077594']"])
def test_uis(saved, cell):
    (row,) = read(saved(table(cell)))
    assert (row["names"], row["uis"]) == ([None, None], ["D004269", "D000077594"])


def test_names_and_uis_in_two_columns(saved):
    rows = read(saved("pmid,year,mesh,mesh_ui\n1,2020,A;B,D000001;D000002\n2,2020,A,\n"))
    assert [(row["names"], row["uis"]) for row in rows] == [(["A", "B"], ["D000001", "D000002"]), (["A"], [None])]
    assert "2 names but 1 UIs" in refusal(saved("pmid,year,mesh,mesh_ui\n1,2020,A;B,D000001\n"))


def test_missing_headings(saved):
    assert [row["names"] for row in read(saved(table("", "NA", "nan", "[]", "None", "character(0)")))] == [[]] * 6


def test_major_is_known_only_where_the_table_has_stars(saved):
    assert [row["major"] for row in read(saved(table("*A;B/*x;C", "A")))] == [[True, True, False], [False]]
    assert read(saved(table("A;B")))[0]["major"] is None


def test_commas_split_against_a_vocabulary(saved):
    path = saved(table("Aged, dna, bacterial/genetics, Aged, 80 and over, Unheard Of"))
    assert "load a MeSH release first" in refusal(path)
    (row,) = read(path, known_names=["Aged", "DNA", "DNA, Bacterial", "Aged, 80 and over"])
    assert row["names"] == ["Aged", "dna, bacterial", "Aged, 80 and over", "Unheard Of"]


def test_a_comma_is_part_of_a_name_where_other_cells_have_semicolons(saved):
    assert read(saved(table("DNA, Bacterial", "A; B")))[0]["names"] == ["DNA, Bacterial"]


@pytest.mark.parametrize(
    "text",
    [
        "Search of 3 May, PMID list\n\nPMID;Publication Year;MeSH Terms\n;;\n23479819;2019;A|B\n\n",
        "sep=;\r\n Pubmed_ID ; YEAR ;MESH\r\n23.479.819;2.019;A|B\r\n",
        ",pmid,pub_date,mesh,\n0,23479819.0,03/04/2019,A;B,\n,pmid,pub_date,mesh,\n",
        'pmid\tyear\ttitle\tmesh\nPMID: 23479819\t2019.0\t"Quoted" start\tA;B',
        "pmid|year|mesh\nhttps://pubmed.ncbi.nlm.nih.gov/23479819/|20190304|A;B\n",
        "pmid,year,mesh\n2.3479819E+07,2019,A;B\n",
        'pmid, year, mesh\n"23,479,819", 2019 Jan-Feb, "A;B"\n',
        '\n{"PMID": 23479819, "Year": "2019", "meshMajor": "A;B", "score": NaN}\n\n',
    ],
)
def test_as_people_save_it(saved, text):
    assert [(row["pmid"], row["year"], row["names"]) for row in read(saved(text))] == [(23479819, 2019, ["A", "B"])]


def test_columns_named_by_option(saved):
    path = saved("ref,yr,title,terms\n5,2001,2002,A;B\n")
    assert "--column pmid=NAME" in refusal(path)
    assert "--column year=NAME, or pass --column year= to" in refusal(path, pmid="ref", mesh="terms")
    assert "no column 'yeer'" in refusal(path, pmid="ref", mesh="terms", year="yeer")
    assert read(path, pmid="REF", mesh="terms", year="")[0]["year"] is None
    (row,) = read(path, pmid="ref", mesh="terms", year="title")
    assert (row["pmid"], row["year"], row["title"], row["names"]) == (5, 2002, None, ["A", "B"])
    with pytest.raises(InputError, match="no such field"):
        read(path, pubmed="ref")


def test_dates(saved):
    rows = read(saved(table("2020-03-04T10:00", "20200304", "4.3.2020", header="date_completed")), mesh="")
    assert {row["completed"] for row in rows} == {date(2020, 3, 4)}
    assert "not one clear date" in refusal(saved(table("03/04/2020", header="date_completed")), mesh="")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("pmid,year,mesh\n1,2020,A\n2.34798E+07,2020,A\n", "row 3: '2.34798E+07' is not a PMID"),
        ("pmid,year,mesh\n,2020,A\n", "row 2: the PMID is missing"),
        ("pmid,year,mesh\n1,3/4/20,A\n", "row 2: '3/4/20' holds no four-digit year"),
        ("pmid,year,mesh\n1,2020,DNA, Bacterial\n", "row 2 has more cells than the header"),
        ('pmid,year,mesh\n1,2020,A\n2,2020,"A; B', "row 3 is cut short"),
        ("pmid,year,mesh\n1,2020,A\n2,20", "ends inside row 3"),
        ("pmid,year,mesh,mesh\n1,2020,A,B\n", "two columns named 'mesh'"),
        ("pmid,year,mesh\n1,2020,A\n1,2020,B\n2,2020,A\n", "a row per heading"),
        (table("['A' 'B' ... 'Z']"), "not a whole list"),
        (table("['A', 'B"), "is cut short"),
        ('{"pmid":1,"year":2020,"mesh":[]}\n{"pmid":2,', "line 2 is not a JSON object"),
        ('{"pmid":1,"year":2020,"mesh":[{"name":"A"}]}', "not a list of names or UIs"),
        (b"PAR1 and no more", "damaged Parquet"),
    ],
)
def test_what_would_be_misread_is_refused(saved, text, problem):
    assert problem in refusal(saved(text))


def test_every_sheet_with_the_columns_is_read(tmp_path):
    header = ["PMID", "Year", "MeSH"]
    sheets = [[["Notes"]], [["My search"], [], header, [1, date(2019, 5, 1), "A"]], [header, [2.0, 2020]]]
    rows = read(write_workbook(tmp_path / "a.xlsx", sheets))
    assert [(row["pmid"], row["year"], row["names"]) for row in rows] == [(1, 2019, ["A"]), (2, 2020, [])]


@pytest.mark.parametrize("write", [write_parquet, write_xlsx])
def test_binary_tables_may_be_gzipped(tmp_path, saved, write):
    path = write(tmp_path / "table", [Article(1, headings=NAMES)])
    assert read(saved(gzip.compress(path.read_bytes())))[0]["names"] == NAMES
