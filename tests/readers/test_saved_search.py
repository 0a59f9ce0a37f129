import pytest

from meshdb.errors import InputError
from meshdb.readers.saved_search import Term, read_terms
from meshdb.readers.source import Source


def terms(tmp_path, text, encoding="utf-8"):
    (tmp_path / "search.txt").write_bytes(text.encode(encoding))
    return read_terms(Source(tmp_path / "search.txt"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('("Asthma/therapy"[Mesh] OR wheeze[tiab]) AND Child[MeSH Terms]', ["Asthma/therapy", "Child"]),
        ("((Wounds and Injuries[mh]) or (breast neoplasms [majr]))", ["Wounds and Injuries", "breast neoplasms"]),
        ("zika OR (Amine Oxidase (Copper-Containing)[mh])", ["Amine Oxidase (Copper-Containing)"]),
        ('"free text" Iron[mh] and Brain[mh] NOT review[pt]', ["Iron", "Brain"]),
        (
            '#1 Asthma[mh]\r\n#2 wheeze\r\n#3 "Diabetes Mellitus,\r\nType 2"[mh]',
            ["Asthma", "Diabetes Mellitus, Type 2"],
        ),
        ("1. wheeze\n2. Asthma[mh]\n3. #1 OR #2", ["Asthma"]),
        ("Asthma[mh] OR Diabetes Mellitus, Type\n2[mh]", ["Asthma", "Diabetes Mellitus, Type 2"]),
        ('Search number,Query,Results\n1,"""Zika Virus""[Mesh] OR Iron[mh]",12', ["Zika Virus", "Iron"]),
        ("https://pubmed.ncbi.nlm.nih.gov/?term=%22Zika+Virus%22%5BMesh%5D&sort=date", ["Zika Virus"]),
        (
            '1 exp Asthma/dt, th\n2 wheeze.tw. or *Child/ or "Wounds and Injuries"/\n3 or/1-2',
            ["Asthma", "Child", "Wounds and Injuries"],
        ),
        (
            "# mine\nDiabetes Mellitus, Type 2\n\n D001249 \nIron=D007501\nBrain; Child",
            ["Diabetes Mellitus, Type 2", "D001249", "Iron", "Brain", "Child"],
        ),
        ('note,Descriptor\nx,"Antibodies, Monoclonal"\ny,Iron', ["Antibodies, Monoclonal", "Iron"]),
        ('descriptor\n"Antibodies, Monoclonal"\nBenzo[a]pyrene', ["Antibodies, Monoclonal", "Benzo[a]pyrene"]),
    ],
)
def test_the_terms_of_a_search_as_people_save_it(tmp_path, text, expected):
    assert [term.text for term in terms(tmp_path, text)] == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_search_pasted_from_a_word_processor(tmp_path, encoding):
    text = "\u201cSjögren\u2019s Syndrome\u201d[Mesh:NoExp]\u00a0OR\u00a0\u201cZika Virus\u201d[Mesh]"
    assert terms(tmp_path, text, encoding) == [Term("Sjögren's Syndrome"), Term("Zika Virus", explodes=True)]


@pytest.mark.parametrize("text", ["", "asthma[tiab] AND 2020[dp]"])
def test_a_search_without_mesh_terms_is_refused(tmp_path, text):
    with pytest.raises(InputError, match="no MeSH term"):
        terms(tmp_path, text)
