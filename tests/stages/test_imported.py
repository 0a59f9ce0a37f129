import json
import random

import pytest

from meshdb.errors import InputError
from tests.dumps import TOPICS, rows, worded_articles
from tests.formats import Descriptor, write_name_ui
from tests.oracle import Study

RECORDS = list(worded_articles(range(2013, 2017), 80))
STUDY = Study({2017: RECORDS}, range(2013, 2017), drop_top=1)


def write_scores(path, scores):
    path.write_text("pmid,descriptor,score\n" + "".join(f"{pmid},{name},{score}\n" for pmid, name, score in scores))
    return path


@pytest.mark.parametrize("articles", [None, "all"])
def test_imported_f1_equals_a_plain_count(studied, tmp_path, articles):
    chance = random.Random(1)
    scores = [(int(a["pmid"]), name, chance.choice([0.2, 0.7, 0.9])) for a in RECORDS[::2] for name in TOPICS[:4]]
    studied.predict(
        from_file=write_scores(tmp_path / "mine.csv", scores), threshold=0.7, articles=articles, trained_through=2013
    )
    given = {int(a["pmid"]) for a in (RECORDS if articles else RECORDS[::2]) if a["year"] != "2013"}
    predicted = {(pmid, name) for pmid, name, score in scores if score >= 0.7}
    assert STUDY.check_f1(studied, "mine", TOPICS[:4], given, predicted, 2013)


def test_an_import_says_what_it_assumed_and_could_not_match(studied, tmp_path, caplog):
    scores = [(2014001, "bone", 0.9), (2014001, "Unheard Of", 0.9), (77, "Bone", 0.9)]
    with caplog.at_level("INFO"):
        studied.predict("theirs", from_file=write_scores(tmp_path / "p.csv", scores))
    assert "1 of 2 PMIDs" in caplog.text
    assert "labels (Unheard Of)" in caplog.text
    assert all(option in caplog.text for option in ("--threshold", "--articles", "--trained-through"))
    assert rows(studied, "SELECT year, pmid, descriptor FROM predictions WHERE model = 'theirs'") == [
        (2014, 2014001, "Bone")
    ]


def test_an_undefined_f1_is_null_and_a_file_can_list_the_given_articles(studied, tmp_path):
    without = [int(a["pmid"]) for a in RECORDS if a["year"] == "2015" and "Bone" not in a["meshMajor"]][:3]
    (tmp_path / "given.txt").write_text("PMID\n" + "\n".join(map(str, without)))
    studied.predict(
        from_file=write_scores(tmp_path / "p.csv", [(2014001, "Bone", 0.9)]), articles=tmp_path / "given.txt"
    )
    assert rows(studied, "SELECT articles, tp, fp, fn, f1 FROM f1_scores WHERE model = 'p' AND year > 2014") == [
        (3, 0, 0, 0, None)
    ]


def test_a_bioasq_submission_needs_the_uis_known(studied, tmp_path):
    submission = tmp_path / "run.json"
    submission.write_text(json.dumps({"documents": [{"pmid": 2014001, "labels": ["D000001"]}]}))
    with pytest.raises(InputError, match="load a MeSH release"):
        studied.predict(from_file=submission)
    assert rows(studied, "SELECT model FROM models") == [("linear",)]
    studied.load(write_name_ui(tmp_path / "names_2017.txt", [Descriptor("D000001", "Bone")]))
    studied.predict(from_file=submission)
    assert rows(studied, "SELECT descriptor, score FROM predictions WHERE model = 'run'") == [("Bone", 1.0)]


def test_an_import_never_replaces_a_trained_model(studied, tmp_path):
    with pytest.raises(InputError, match="meshdb trained"):
        studied.predict(from_file=write_scores(tmp_path / "linear.csv", [(2014001, "Bone", 0.9)]))
