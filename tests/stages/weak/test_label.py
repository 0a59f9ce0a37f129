import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from meshdb.errors import InputError, WarehouseError
from tests.dumps import article, load_dump, rows
from tests.formats import Descriptor, write_mesh_xml
from tests.weak import planted

PLANTED = {
    "Ferroptosis": planted.pmids("Ferroptosis"),
    "Nivolumab": planted.pmids("Nivolumab"),
    "Zika": planted.pmids("Zika") | {planted.STRAY},
}


def labelled(db):
    return {name: set(pmids) for name, pmids in rows(db, "SELECT descriptor, list(pmid) FROM weak_labels GROUP BY 1")}


def test_planted_descriptors_are_recovered_with_evidence(db, encoder, cli):
    headings = rows(db, "FROM headings ORDER BY ALL")
    printed = cli("weak", "label", "--encoder", encoder).stdout
    assert labelled(db) == PLANTED
    for descriptor, evidence, mark in rows(db, "SELECT descriptor, evidence, labelled FROM weak_labels"):
        assert evidence.startswith(descriptor)
        assert mark == "model-labelled"
    assert "Zika mosquito microcephaly" in printed
    assert "model-labelled" in printed
    assert rows(db, "FROM headings ORDER BY ALL") == headings
    embedded = {pmid for (pmid,) in rows(db, "SELECT pmid FROM sentence_vectors")}
    assert embedded == {int(each["pmid"]) for each in planted.older_articles()} - planted.pmids("fasting")


def test_weakmesh_equals_plain_transformers_and_scikit_learn(db, encoder):
    thresholds = db.weak_label("weakmesh", encoder=encoder)
    candidates = [each for each in planted.older_articles() if each["meshMajor"] == ["Cell Death"]]
    sentences = [part.rstrip(".") + "." for each in candidates for part in each["abstractText"].split(". ")]
    name, *vectors = planted.plain_vectors(encoder, ["Ferroptosis", *sentences])
    scores = (np.array(vectors) @ name).reshape(len(candidates), -1).max(axis=1)
    stored = rows(db, "SELECT score FROM weak_candidate_scores WHERE descriptor = 'Ferroptosis' ORDER BY pmid")
    assert [score for (score,) in stored] == pytest.approx(scores, abs=2e-3)
    midpoint = GaussianMixture(2, random_state=0).fit(scores[:, None]).means_.mean()
    assert thresholds.filter(descriptor="Ferroptosis")["threshold"].item() == pytest.approx(midpoint, abs=2e-3)
    assert thresholds.filter(descriptor="Zika").select("threshold", "outcome").row(0) == (None, "no host")
    viewed = rows(db, "SELECT pmid FROM weak_candidates WHERE snapshot = 'bioasq-2018' AND descriptor = 'Ferroptosis'")
    assert sorted(pmid for (pmid,) in viewed) == [int(each["pmid"]) for each in candidates]


def test_one_snapshot_is_divided_by_the_introduction(new_db, files, encoder):
    db = new_db()
    db.load([files["new"], files["new release"]])
    assert set(db.weak_label(encoder=encoder)["old_year"]) == {2020}
    assert labelled(db) == PLANTED
    assert rows(db, "SELECT max(year) FROM weak_candidate_scores") == [(2016,)]
    assert set(db.weak_evaluate().filter(subset="all")["macro_f1"]) == {1}


def test_an_embedded_article_without_parent_or_term_is_found_by_faiss(db, encoder):
    load_dump(db, 2018, [article(5, 2014, ["Diet"], "Mosquito microcephaly.")])
    db.embed(encoder, years=2014)
    db.weak_label(encoder=encoder, descriptor="Zika")
    assert rows(db, "SELECT count(*) FROM weak_candidate_scores WHERE pmid = 5") == [(1,)]


def test_one_descriptor_on_request_leaves_the_others_alone(db, encoder):
    db.weak_label(encoder=encoder, top=2)
    assert set(labelled(db)) == {"Ferroptosis", "Nivolumab"}
    assert db.weak_label(encoder=encoder, descriptor=["opdivo", "D000013"])["descriptor"].sort().to_list() == [
        "Nivolumab",
        "Zika",
    ]
    assert labelled(db) == PLANTED
    assert rows(db, "SELECT count(*) FROM weak_labels") == [(sum(map(len, PLANTED.values())),)]


def test_labels_are_kept_while_current_and_hidden_once_stale(db, encoder, cli):
    model = db.weak_label("terms", encoder=encoder)["model"][0]
    finished = rows(db, "SELECT finished FROM runs")
    db.weak_label("terms", encoder=encoder)
    assert rows(db, "SELECT finished FROM runs") == finished
    load_dump(db, 2018, [article(7, 2016, ["Antibodies"], "Opdivo was given.")])
    assert labelled(db) == {}
    assert "run `meshdb weak label`" in cli("sql", "FROM weak_labels").stderr
    [step] = [step for step in db.status().next_steps if "weak label" in step]
    assert cli(*step.split("`")[1].split()[1:]).exit_code == 0
    assert 7 in labelled(db)["Nivolumab"]
    db.drop(model)
    assert rows(db, "SELECT count(*) FROM scored_candidates") == [(0,)]


def test_too_few_candidates_are_a_stated_outcome(db, encoder, tmp_path):
    rare = [Descriptor(f"D00002{n}", name, [f"Z0{n}"], introduced=1990) for n, name in enumerate(["Winter", "Cough"])]
    added = [
        Descriptor(f"D00003{n}", name, previous_indexing=[f"{host.name} (1990-2021)"], introduced=2022)
        for n, (name, host) in enumerate(zip(["Iron", "Lipid"], rare, strict=True))
    ]
    db.load(write_mesh_xml(tmp_path / "desc2022.xml", [*planted.OLD, *planted.NEW, *rare, *added]))
    none = db.weak_label(["combined", "westclass"], encoder=encoder, descriptor="Iron", old=2021, new=2022)
    assert set(none.select("outcome", "labels", "model").rows()) == {("no candidates", 0, None)}
    load_dump(db, 2021, [article(8, 2016, ["Winter"], "Iron.") | {"title": None}])
    found = db.weak_label(
        ["combined", "weakmesh", "westclass"], encoder=encoder, descriptor=["Iron", "Lipid"], old=2021
    )
    assert found.filter(method="weakmesh").select("descriptor", "outcome").rows() == [
        ("Iron", "too few candidates"),
        ("Lipid", "no candidates"),
    ]
    assert found.filter(method="combined")["labels"].to_list() == [1, 0]
    with pytest.raises(WarehouseError, match="nothing to judge by"):
        db.weak_evaluate()


def test_refusals_name_the_cause(db, new_db, files):
    with pytest.raises(InputError, match="choose from combined, weakmesh"):
        db.weak_label("magic")
    with pytest.raises(InputError, match="did you mean Ferroptosis"):
        db.weak_label(descriptor="Feroptosis")
    with pytest.raises(InputError, match="later than"):
        db.weak_label(old=2021, new=2018)
    with pytest.raises(WarehouseError, match="lower --min-articles"):
        db.weak_label(min_articles=planted.PER_TOPIC + 1)
    with pytest.raises(WarehouseError, match="no descriptor is introduced from 2000 to 2001"):
        db.weak_label(old=2000, new=2001)
    bare = new_db()
    bare.load(files["old"])
    with pytest.raises(WarehouseError, match="no MeSH release is loaded"):
        bare.weak_label()
