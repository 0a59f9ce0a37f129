import numpy as np
import pyarrow as pa
import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, BertConfig, T5Config

from meshdb.errors import InputError
from meshdb.models.bert import default_learning_rate
from meshdb.models.classifiers import load_classifier, train_classifier
from meshdb.models.options import TrainOptions
from tests.models.synthetic import SENTENCES, articles, save_encoder

EXAMPLES, TRUTH = articles(40)


@pytest.mark.parametrize("model_type", ["bert", "distilbert", "roberta"])
def test_scores_equal_those_of_plain_transformers(tmp_path, model_type, caplog):
    encoder, folder = save_encoder(tmp_path / "encoder", model_type, noise=0.15), tmp_path / "classifier"
    train_classifier(EXAMPLES, 4, TrainOptions(encoder=str(encoder), learning_rate=0.01, max_tokens=12), folder)
    inputs = AutoTokenizer.from_pretrained(folder)(SENTENCES, padding=True, truncation=True, return_tensors="pt")
    assert inputs.input_ids.shape[1] == 12
    with torch.no_grad():
        logits = AutoModelForSequenceClassification.from_pretrained(folder)(inputs.input_ids, inputs.attention_mask)[0]
    assert logits.sigmoid().std(dim=0).max() > 0.02
    np.testing.assert_allclose(load_classifier(folder).score(pa.array(SENTENCES)), logits.sigmoid(), atol=0.01)
    assert "fast path" not in caplog.text


def test_scores_start_at_the_labels_shares(untrained, tmp_path):
    train_classifier(EXAMPLES, 4, TrainOptions(encoder=str(untrained), epochs=1, learning_rate=1e-9), tmp_path)
    np.testing.assert_allclose(load_classifier(tmp_path).score(pa.array(["the"]))[0], TRUTH.mean(axis=0), atol=0.03)


@pytest.mark.parametrize(("layers", "width", "rate"), [(24, 1024, 2e-5), (12, 768, 2e-5), (2, 128, 1e-3)])
def test_the_default_rate_suits_the_models_size(layers, width, rate):
    assert default_learning_rate(BertConfig(num_hidden_layers=layers, hidden_size=width)) == rate


def test_a_model_that_is_no_encoder_is_refused(tmp_path):
    T5Config().save_pretrained(tmp_path)
    with pytest.raises(InputError, match="not an encoder"):
        train_classifier(EXAMPLES, 4, TrainOptions(encoder=str(tmp_path)), tmp_path / "classifier")


def test_more_tokens_than_the_model_reads_are_refused(untrained, tmp_path):
    with pytest.raises(InputError, match="at most 64 tokens"):
        train_classifier(EXAMPLES, 4, TrainOptions(encoder=str(untrained), max_tokens=65), tmp_path)
