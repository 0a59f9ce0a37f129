import csv

import pytest

from meshdb.weak.hosts import Mention, host_mentions
from tests.shared import SHARED_DATA, needs_shared

HEADINGS = {
    "abscess",
    "antibodies",
    "antibodies, monoclonal",
    "iron",
    "peptides",
    "specific gravity",
    "wounds and injuries",
    "influenza pandemic, 1918-1919",
}


def is_heading(name):
    return name.casefold() in HEADINGS


def noted(note, name="Nivolumab"):
    return "; ".join(f"{mention.kind} {mention.host}" for mention in host_mentions(name, None, note, is_heading))


@pytest.mark.parametrize(
    ("line", "hosts"),
    [
        ("Antibodies, Monoclonal (1966-2010)", ["Antibodies, Monoclonal"]),
        ("Iron(1974)", ["Iron"]),
        ("*Iron\u00a0(1968-Jul 1977)", ["Iron"]),
        ("Iron/analogs & derivatives/blood (1967-2016)", ["Iron"]),
        ("Iron (1974) /AA (1975)", ["Iron"]),
        ("Fungi or specific/virology", ["Fungi"]),
        ("Unconscious (Psychology) (1970)", ["Unconscious (Psychology)"]),
        ("Abscess, Peritonsillar (1970)", ["Abscess, Peritonsillar"]),
        ("SK&F-38393/analogs & derivatives (1989-1994)", ["SK&F-38393"]),
        ("Influenza Pandemic, 1918-1919 (2012)", ["Influenza Pandemic, 1918-1919"]),
        ("Specific Gravity (1970)", ["Specific Gravity"]),
        ("specific virus (1966-1990)", [None]),
        ("appropriate heading/PA (1966-1968)", [None]),
    ],
)
def test_previous_indexing(line, hosts):
    assert host_mentions("X", [line], None, is_heading) == [Mention("previous_indexing", line, host) for host in hosts]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("was see under ANTIBODIES, MONOCLONAL, PEPTIDES 1975-90", "host ANTIBODIES, MONOCLONAL; host PEPTIDES"),
        ("was see under WOUNDS AND INJURIES & OLD NAME 1975", "host WOUNDS AND INJURIES; host OLD NAME"),
        ("X was indexed under IRON/analogs & derivatives 1980-2018", "host IRON"),
        ("X was indexed under IRON 1980-90, and under PEPTIDES 1991-2018", "host IRON; host PEPTIDES"),
        ("X was indexed under IRON 1980-90; and PEPTIDES 1991-2018", "host IRON; host PEPTIDES"),
        ("2016; see INFLUENZA PANDEMIC, 1918-1919 2012-2015", "see INFLUENZA PANDEMIC, 1918-1919"),
        ("2001; see IRON 1990-2000, OTHER was see under PEPTIDES 1980-89", "see IRON"),
        ("2001; see IRON 1990-2000, for OTHER see PEPTIDES 1980-89", "see IRON"),
        pytest.param("see " + "," * 100_000 + "IRON", "host None", id="too long to parse"),
        ("91; was see under IRON", "host IRON"),
        ("2020; See IRON 1990-2019", "see IRON"),
    ],
)
def test_notes(note, expected):
    assert noted(note) == expected


def test_indexed_under_tells_of_a_supplementary_record():
    clause = "NIVOLUMAB was indexed under IRON 2010-2018"
    assert host_mentions("Nivolumab", None, f"2019; {clause}; see IRON 2009", is_heading) == [
        Mention("public_note", clause, "IRON", "host", was_supplement=True),
        Mention("public_note", "see IRON 2009", "IRON", "see", was_supplement=False),
    ]


# The other real notes are a bare year, or speak only of other terms.
REAL_NOTES = {
    "D000001": "former_name A 23187; host ANTIBIOTICS",
    "D000002": "former_name ABATE; host INSECTICIDES, ORGANOTHIOPHOSPHATE",
    "D000004": "see ABBREVIATIONS",
    "D000009": "former_name ABDOMINAL WALL",
    "D000010": "former_name ABDUCENT NERVE",
    "D000011": "see ABELSON LEUKEMIA VIRUS; see MOUSE LEUKEMIA VIRUSES",
    "D000013": "see ABNORMALITIES",
    "D000017": "former_name ABO FACTORS",
    "D000020": "host ABORTIFACIENT AGENTS",
    "D000021": "host ABORTIFACIENT AGENTS",
    "D000022": "see ABORTION",
    "D000023": "host ABORTION",
    "D000025": "host ABORTION, INDUCED",
    "D000028": "host ABORTION, CRIMINAL; host ABORTION, THERAPEUTIC; host ABORTION, LEGAL",
    "D000036": "host PLANT PROTEINS",
    "D000039": "former_name ABSCESS, PERITONSILLAR",
    "D000040": "see ABSCISSINS; see CYCLOHEXANECARBOXYLIC ACID",
    "D000043": "see ABSTRACTING AND INDEXING",
    "D000044": "former_name ABUTMENTS, DENTAL",
    "D000045": "host TREES",
    "D000046": "host HOSPITALS, UNIVERSITY",
    "D000049": "host HELMINTHS",
    "D000050": "host ERYTHROCYTES, ABNORMAL",
    "D000051": "host SKIN DISEASES",
    "D000058": "host ACCIDENTS",
    "D000062": "former_name ACCIDENTS, INDUSTRIAL",
    "D000077594": "host ANTIBODIES, MONOCLONAL",
    "D000900": "see ANTIBIOTICS",
    "D001105": "see ARCHAEOBACTERIA; see ARCHAEBACTERIA; see BACTERIA; host ARCHAEOBACTERIA",
    "D005261": "see FEMALE GENITAL DISEASES AND PREGNANCY COMPLICATIONS",
    "D005290": "host IRON",
    "D006732": "see HORNER'S SYNDROME",
    "D013568": "see SYMPTOMS AND GENERAL PATHOLOGY",
    "D014473": "former_name SUBCONSCIOUS",
    "D016032": "see RANDOMIZED CONTROLLED TRIALS",
    "D016239": "see MEDLARS-MEDLINE INFORMATION SYSTEM",
    "D020313": "see USES OF CHEMICALS AND DRUGS; see SPECIALTY CHEMICALS AND PRODUCTS",
    "D034941": "see ARM",
    "D035002": "see LEG",
}


@needs_shared
def test_every_real_note():
    lines = (SHARED_DATA / "mesh/specimens/public_notes.tsv").read_text().splitlines()
    found = {row["ui"]: noted(row["public_mesh_note"], row["name"]) for row in csv.DictReader(lines, delimiter="\t")}
    assert len(found) == 82
    assert found == {**dict.fromkeys(found, ""), **REAL_NOTES}
