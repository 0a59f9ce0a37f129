"""MEDLINE text, MeSH's ASCII format and Name=UI lines, as they are saved and damaged."""

from datetime import date

import pytest

from tests.readers.reading import read, refusal

RECORD = """PMID- 12
DCOM- 20191125
DP  - 2019 Mar
TI  - A title that
      wraps.
AB  - UNLABELLED: One. AIM:
      PMID- 13 is text.
OAB - Not the abstract.
MH  - Liver
      Neoplasms/blood/*drug
      therapy
MH  - *Humans
MH  - Humans/blood
MH  - DNA, Bacterial
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \r\r\n"])
def test_medline_text(saved, line_end):
    first, second = read(saved(f"\ufeff\n{RECORD}\ufeff{RECORD}".replace("\n", line_end)))
    assert first == second
    assert (first["title"], first["abstract"]) == ("A title that wraps.", "UNLABELLED: One. AIM: PMID- 13 is text.")
    assert (first["year"], first["completed"], first["indexing_method"]) == (2019, date(2019, 11, 25), None)
    assert (first["names"], first["major"]) == (["Liver Neoplasms", "Humans", "DNA, Bacterial"], [True, True, False])


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (RECORD + "<html>Error</html>", "line 15 ('<html>Error</html>') has no tag"),
        (RECORD + "\nPMID- x\n", "record at line 16: 'x' is not a PMID"),
        (RECORD + "\n" + RECORD.partition("\n")[2], "record at line 1: it has two DP lines"),
        (RECORD + "SO  - Synth. 2019.\n" + RECORD, "ends inside the record at line 16"),
        ("*NEWRECORD\nRECTYPE = D\nMH = Malaria\n", "record at line 1: the descriptor has no UI"),
        ("*NEWRECORD\nRECTYPE = D\nMH = Malaria\nUI = D0082", "'D0082' is not the UI of a descriptor"),
        ("A=D000001\nB=D000002\nC=D0000", "line 3 ('C=D0000') is not Name=UI"),
    ],
)
def test_faults_name_their_place(saved, text, problem):
    assert problem in refusal(saved(text))
