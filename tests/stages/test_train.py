import pytest

from meshdb.errors import InputError, WarehouseError
from meshdb.models import classifiers
from meshdb.stages import shards
from tests.dumps import TOPICS, article, load_dump, rows, worded_articles
from tests.formats import Descriptor, write_name_ui
from tests.models.synthetic import save_encoder
from tests.oracle import Study

RECORDS = list(worded_articles(range(2013, 2017), 80))


def states(db):
    return dict(rows(db, "SELECT stage, state FROM results WHERE subject = 'linear' AND stage <> 'f1 alerts'"))


@pytest.mark.parametrize("threshold", [0.3, 0.6])
def test_f1_follows_the_threshold_and_leaves_out_the_training_articles(studied, threshold):
    studied.config(threshold=threshold)
    trained_on = {pmid for (pmid,) in rows(studied, "SELECT pmid FROM training_articles")}
    assert len(trained_on) == 72
    assert {pmid // 1000 for pmid in trained_on} == {2013}
    given = {int(record["pmid"]) for record in RECORDS} - trained_on
    predicted = set(rows(studied, "SELECT pmid, descriptor FROM predictions WHERE score >= ?", [threshold]))
    study = Study({2017: RECORDS}, range(2013, 2017), drop_top=1)
    assert set(study.check_f1(studied, "linear", TOPICS, given, predicted, 2013)) == {2014, 2015}
    assert rows(studied, "SELECT min(macro_f1) > 0.6 FROM f1_summary WHERE year > 2013") == [(True,)]


def test_a_threshold_below_the_stored_scores_is_refused(studied):
    with pytest.raises(InputError, match=r"no scores below 0\.05"):
        studied.config(keep_top=5, threshold=0.01)
    assert studied.config()["keep_top"] == 300


def test_stale_outliers_are_never_shown(studied):
    assert rows(studied, "SELECT count(*) FROM f1_outliers") == [(12,)]
    studied.config(threshold=0.5)
    assert rows(studied, "FROM f1_outliers") == []
    assert states(studied)["outliers"] == "stale"
    studied.drift()
    assert rows(studied, "SELECT count(*) FROM f1_outliers SEMI JOIN f1_deltas USING (descriptor, change)") == [(12,)]


def test_new_articles_top_up_predictions_and_leave_the_model_current(studied, caplog):
    load_dump(studied, 2018, worded_articles([2017], 30))
    assert set(states(studied).values()) == {"current"}
    assert any("years=2013-2017" in step for step in studied.status().next_steps)
    studied.config(years="2013-2017")
    assert states(studied) == {"train": "current", "predict": "stale", "outliers": "stale"}
    assert rows(studied, "FROM f1_scores WHERE year = 2017") == []
    with caplog.at_level("INFO"):
        studied.predict()
    assert "scoring 30 articles" in caplog.text


def test_a_model_goes_stale_only_when_its_training_rows_change(studied, tmp_path):
    before = rows(studied, "SELECT year, f1 FROM f1_scores WHERE descriptor = 'Bone'")
    studied.load(write_name_ui(tmp_path / "names_2017.txt", [Descriptor("D000001", "Bone")]))
    studied.load(write_name_ui(tmp_path / "names_2018.txt", [Descriptor("D000001", "Skeleton")]))
    load_dump(studied, 2017, [article(5, 2013, ["Humans", "Bone"])])
    assert rows(studied, "SELECT year, f1 FROM f1_scores WHERE descriptor = 'Skeleton' AND ui = 'D000001'") == before
    assert states(studied)["train"] == "current"
    [(pmid,)] = rows(studied, "SELECT min(pmid) FROM training_articles")
    load_dump(studied, 2017, [*RECORDS, article(pmid, 2013, ["Humans", *TOPICS])])
    assert rows(studied, "SELECT is_stale, changed_training_articles FROM models") == [(True, 1)]
    assert any("meshdb train --name linear --classifier linear" in step for step in studied.status().next_steps)


def test_other_options_make_another_model_and_the_same_ones_nothing(studied):
    [(finished,)] = rows(studied, "SELECT finished FROM results WHERE stage = 'train'")
    assert studied.train("linear")["model"].item() == "linear"
    assert rows(studied, "SELECT finished FROM results WHERE stage = 'train'") == [(finished,)]
    second = studied.train("linear", year=2014, sample=40).row(0, named=True)
    assert (second["model"], second["training_articles"], second["held_out"]) == ("linear-2", 36, 4)
    scored = studied.predict("linear-2", sample=20)
    assert scored["articles"].to_list()[2:] == [20, 20]
    assert rows(studied, "SELECT DISTINCT year_from FROM f1_deltas WHERE model = 'linear-2'") == [(2015,)]
    studied.drop("linear-2")
    assert len(list(studied.warehouse.models_folder.iterdir())) == 1
    assert rows(studied, "SELECT DISTINCT model FROM predictions") == [("linear",)]


def test_new_weights_in_an_encoders_folder_train_a_new_model(studied, tmp_path):
    def trained():
        studied.train(encoder=tmp_path / "encoder", epochs=1, sample=10)
        return rows(studied, "SELECT digest FROM stored_models WHERE model = 'encoder'")

    save_encoder(tmp_path / "encoder")
    first = trained()
    assert trained() == first
    save_encoder(tmp_path / "encoder", noise=0.1)
    assert trained() != first


def test_an_interrupted_predict_shows_nothing_and_resumes(studied, monkeypatch, caplog):
    expected = rows(studied, "SELECT pmid, descriptor, score FROM predictions ORDER BY ALL")
    studied.drop("linear")
    studied.train("linear")
    real, calls = classifiers.predict_batch, []

    def interrupted(classifier, batch, floor):
        calls.append(len(batch))
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(classifier, batch, floor)

    monkeypatch.setattr(shards, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(classifiers, "predict_batch", interrupted)
    with pytest.raises(KeyboardInterrupt):
        studied.predict()
    assert rows(studied, "FROM predictions WHERE year > 2013") == []
    with caplog.at_level("INFO"):
        studied.predict()
    assert f"scoring {240 - calls[0]} articles" in caplog.text
    assert rows(studied, "SELECT pmid, descriptor, score FROM predictions ORDER BY ALL") == expected


def test_training_says_what_it_lacks(db):
    with pytest.raises(WarehouseError, match="no articles are loaded"):
        db.train("linear")
    load_dump(db, 2017, RECORDS[:5])
    with pytest.raises(WarehouseError, match="too few descriptors"):
        db.train("linear")
    db.config(drop_top=0)
    with pytest.raises(InputError, match="2001 is not a study year"):
        db.train("linear", year=2001)
    with pytest.raises(WarehouseError, match="no trained model"):
        db.predict()
