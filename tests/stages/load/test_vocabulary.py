import pytest

from meshdb.errors import InputError
from meshdb.stages.lookup import find_descriptor
from tests.dumps import answers, article, load_dump, rows, write_dump
from tests.formats import (
    Article,
    Descriptor,
    Supplement,
    write_csv,
    write_mesh_xml,
    write_name_ui,
    write_supplement_xml,
)

ARM = Descriptor("D000001", "Arm", ["A01.1"], scope_note="The limb.", entry_terms=["Brachium"])
BODY = Descriptor("D000009", "Body", ["A01"], concept_names=["Trunk"])
RELEASE_2014 = [
    ARM,
    BODY,
    Descriptor("D000002", "Biological Markers", ["D01"]),
    Descriptor("D000003", "Abdominal Wall", ["A01.2"]),
    Descriptor("D000008", "Obsolete", ["Z01"]),
]
RELEASE_2015 = [
    Descriptor("D000001", "Arm", ["A01.3.1"], scope_note="Shoulder to elbow.", annotation="Not the forearm."),
    BODY,
    Descriptor(
        "D000002", "Biomarkers", ["D01"], ["Biological Markers"], public_note="2015; see BIOLOGICAL MARKERS 1989-2014"
    ),
    Descriptor("D000003", "Abdominal Muscles", ["A01.2"], public_note="2015; was ABDOMINAL WALL 1963-2014"),
    Descriptor("D000004", "Abdominal Wall", ["A01.4"], previous_indexing=["Body (1966-2014)", "Lost Name (1970)"]),
    Descriptor("D000005", "Upper Extremity", ["A01.3"], public_note="2015; see ARM 1987-2014"),
    Descriptor("D000006", "Trunk", ["A01.5"], previous_indexing=["specific part (1966-2014)"]),
    Descriptor("D000007", "Newmab", ["D02"]),
]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mesh")
    return [
        write_mesh_xml(folder / "desc2014.xml", RELEASE_2014),
        write_mesh_xml(folder / "desc2015.xml", RELEASE_2015),
        write_name_ui(folder / "name_id_mapping_2015.txt", RELEASE_2015),
        write_supplement_xml(folder / "supp2014.xml", [Supplement("C000001", "newmab", [BODY])]),
        write_dump(folder / "allMeSH_2014.json", [article(1, 2013, ["Biological Markers", "Abdominal Wall"])]),
        write_dump(folder / "allMeSH_2015.json", [article(2, 2014, ["Biomarkers", "Abdominal Wall"])]),
        write_csv(folder / "mixed.csv", [Article(3, 2014, ["biomarkers", "*Biological Markers", "Brachium"])]),
    ]


@pytest.fixture(scope="module")
def loaded(new_db, files):
    db = new_db()
    db.load(files)
    return db


def test_a_descriptor_is_its_ui_also_where_a_name_passed_to_another(loaded):
    assert rows(loaded, "SELECT pmid, descriptor, ui, is_major FROM headings ORDER BY ALL") == [
        (1, "Abdominal Muscles", "D000003", None),
        (1, "Biomarkers", "D000002", None),
        (2, "Abdominal Wall", "D000004", None),
        (2, "Biomarkers", "D000002", None),
        (3, "Arm", "D000001", False),
        (3, "Biomarkers", "D000002", True),
    ]


def test_the_vocabulary_may_come_after_the_articles_and_go_again(loaded, db, files):
    db.load(files[4:])
    without = answers(db)
    for file in reversed(files[:4]):
        db.load(file)
    assert answers(db) == answers(loaded)
    db.drop("2014", kind="release")
    db.drop("2015")
    assert answers(db) == without


def test_changes(loaded):
    assert rows(loaded, "SELECT descriptor, change, before, after FROM descriptor_changes WHERE change <> 'added'") == [
        ("Abdominal Muscles", "renamed", "Abdominal Wall", "Abdominal Muscles"),
        ("Arm", "annotation", "", "Not the forearm."),
        ("Arm", "moved", "A01.1", "A01.3.1"),
        ("Arm", "scope_note", "The limb.", "Shoulder to elbow."),
        ("Biomarkers", "renamed", "Biological Markers", "Biomarkers"),
        ("Obsolete", "removed", "Obsolete", None),
    ]
    assert rows(loaded, "SELECT release, parent FROM descriptor_parents WHERE descriptor = 'Arm' ORDER BY 1") == [
        (2014, "Body"),
        (2015, "Upper Extremity"),
    ]
    assert rows(loaded, "SELECT child FROM descriptor_children WHERE descriptor = 'Upper Extremity'") == [("Arm",)]


def test_new_descriptors_and_their_provenance(loaded):
    assert rows(loaded, "SELECT descriptor, release, provenance, origin FROM new_descriptors") == [
        ("Abdominal Wall", 2015, "complex change", "term"),
        ("Newmab", 2015, "complex change", "supplementary concept"),
        ("Trunk", 2015, "complex change", "concept"),
        ("Upper Extremity", 2015, "brand new", None),
    ]


def test_hosts_and_the_lines_that_name_none(loaded):
    assert rows(loaded, "SELECT descriptor, host, field FROM hosts") == [
        ("Abdominal Wall", "Body", "previous_indexing"),
        ("Upper Extremity", "Arm", "public_note"),
    ]
    assert rows(loaded, "SELECT descriptor, outcome FROM host_lines WHERE host IS NULL") == [
        ("Abdominal Muscles", "former name"),
        ("Abdominal Wall", "unresolved"),
        ("Biomarkers", "former name"),
        ("Trunk", "prose"),
    ]


def test_what_a_source_or_an_excerpt_lacks_is_no_change(db, tmp_path):
    many = [Descriptor(f"D1000{n:02}", f"Topic {n}", [f"A{n:02}"], scope_note="A note.") for n in range(30)]
    db.load(
        write_mesh_xml(tmp_path / "desc2013.xml", many),
        write_name_ui(tmp_path / "names_2014.txt", many),
        write_mesh_xml(tmp_path / "desc2015_picks.xml", many[:2]),
        write_mesh_xml(tmp_path / "desc2016.xml", many),
    )
    assert rows(db, "FROM descriptor_changes") == rows(db, "FROM new_descriptors") == []


def test_one_recent_release_follows_a_rename_by_its_entry_term(db, files):
    db.load(files[1], files[4], files[5])
    assert rows(db, "SELECT year FROM descriptor_usage WHERE descriptor = 'Biomarkers'") == [(2013,), (2014,)]


def test_a_vanished_name_is_called_a_possible_rename(db, files, caplog):
    load_dump(db, 2014, [article(pmid, 2013, ["Biological Markers", "Arm"]) for pmid in range(1, 13)])
    load_dump(db, 2015, [article(pmid, 2013, ["Biomarkers", "Arm"]) for pmid in range(1, 13)])
    assert "may be renames, such as Biological Markers (2015)" in caplog.text
    assert "desc2015.xml" in caplog.text
    db.load(files[:2])
    assert rows(db, "FROM possible_renames") == []


def test_a_descriptor_is_found_by_any_of_its_names(loaded):
    with loaded.warehouse.read() as session:
        for typed in ("d000002", "BIOMARKERS", " biological  markers"):
            assert find_descriptor(session, typed) == ("Biomarkers", "D000002")
        assert find_descriptor(session, "brachium").name == "Arm"
        assert find_descriptor(session, "abdominal wall").ui == "D000004"
        with pytest.raises(InputError, match=r"did you mean Biomarkers\?"):
            find_descriptor(session, "biomarkres")


def test_without_a_vocabulary_letter_case_counts_only_in_a_dump(db, tmp_path):
    load_dump(db, 2014, [article(1, 2013, ["Receptor, erbB-2", "Humans"])])
    load_dump(db, 2015, [article(2, 2014, ["Receptor, ErbB-2"])])
    db.load(write_csv(tmp_path / "typed.csv", [Article(3, 2014, ["HUMANS", "Zinc", "zinc"])]))
    assert rows(db, "SELECT pmid, descriptor FROM headings ORDER BY ALL") == [
        (1, "Humans"),
        (1, "Receptor, erbB-2"),
        (2, "Receptor, ErbB-2"),
        (3, "Humans"),
        (3, "Zinc"),
    ]
    assert rows(db, "SELECT neighbor FROM neighbors('Receptor, erbB-2', 2013)") == [("Humans",)]
