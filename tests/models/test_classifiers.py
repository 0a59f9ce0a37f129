import logging

import numpy as np
import pyarrow as pa
import pytest
from sklearn.metrics import f1_score

from meshdb.errors import ModelError
from meshdb.models.classifiers import load_classifier, predict_batch, train_classifier
from meshdb.models.options import TrainOptions
from tests.models.synthetic import TOPICS, articles

LABELS = len(TOPICS) + 1  # no article has the last
EXAMPLES, _ = articles(330)


@pytest.fixture(scope="module", params=["bert", "linear"])
def options(request, untrained):
    from_scratch = {"encoder": str(untrained), "learning_rate": 3e-3, "epochs": 20}
    return TrainOptions(request.param, **(from_scratch if request.param == "bert" else {}))


@pytest.fixture(scope="module")
def folder(options, tmp_path_factory):
    folder = tmp_path_factory.mktemp("classifier")
    train_classifier(EXAMPLES, LABELS, options, folder)
    return folder


def test_planted_labels_are_learned(folder):
    test, truth = articles(200, seed=1)
    scores = load_classifier(folder).score(test["abstract"].combine_chunks())
    assert f1_score(truth, scores[:, :-1] >= 0.3, average="macro") > 0.9
    assert scores[:, -1].max() < 0.05


def test_only_json_and_safetensors_are_left(folder):
    assert {path.suffix for path in folder.iterdir()} == {".json", ".safetensors"}
    assert not list(folder.glob("checkpoint*"))
    assert len({path.stat().st_mode for path in folder.iterdir()}) == 1


def test_a_batch_keeps_its_rows_and_other_columns(folder):
    classifier = load_classifier(folder)
    titles, abstracts = ["Liver", "Liver", "Virus", "Brain", None], ["Heart", None, "", " \n", None]
    batch = pa.record_batch({"pmid": [5, 4, 3, 2, 1], "title": titles, "abstract": abstracts})
    expected = classifier.score(pa.array(["Heart", "Liver", "Virus", "Brain", ""]))
    result = predict_batch(classifier, batch, 0.3)
    lists = {"positions": pa.list_(pa.int32()), "scores": pa.list_(pa.float32())}
    assert result.schema == pa.schema({"pmid": pa.int64(), **lists})
    assert result["pmid"] == batch["pmid"]
    assert result["positions"].to_pylist() == [np.flatnonzero(row >= 0.3).tolist() for row in expected]
    assert result["scores"].flatten().to_pylist() == pytest.approx(expected[expected >= 0.3])
    assert predict_batch(classifier, batch[:0], 0.3) == result[:0]


def test_a_finished_run_is_not_repeated(folder, options, caplog):
    with caplog.at_level(logging.INFO):
        train_classifier(EXAMPLES, LABELS, options, folder)
    assert "will take" not in caplog.text


def test_one_article_without_text_is_enough_to_train(options, tmp_path, caplog):
    example = pa.table({"title": [None], "abstract": [None], "labels": [[0]]})
    with caplog.at_level(logging.INFO):
        train_classifier(example, 1, options, tmp_path)
    assert "will take about" in caplog.text
    assert load_classifier(tmp_path).score(pa.array(["Heart"]))[0, 0] > 0.5


def test_no_articles_and_no_model_are_clear_errors(tmp_path):
    with pytest.raises(ModelError, match="no articles"):
        train_classifier(EXAMPLES[:0], LABELS, TrainOptions(), tmp_path)
    with pytest.raises(ModelError, match="no finished classifier"):
        load_classifier(tmp_path)
