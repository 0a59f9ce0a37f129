"""Small real models with random weights, and synthetic articles whose labels can be learned."""

import string

import numpy as np
import pyarrow as pa
import torch
import transformers

TOPICS = ["Heart", "Liver", "Virus", "Brain"]
FILLER = ["the", "of", "cells", "patients", "study", "heart", "was", "in"]
VOCABULARY = [
    *["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", ",", "-"],
    *TOPICS,
    *FILLER,
    *string.ascii_letters,
    *(f"##{letter}" for letter in string.ascii_letters),
]
SENTENCES = [
    "The Heart of the study.",
    "",
    "Virus",
    "cells " * 90,
    "Brain, Liver",
    "Liver, Brain",
    "Sjögren 心 b-cells",
]


def bert_tokenizer(**options):
    return transformers.BertTokenizer(
        {token: index for index, token in enumerate(VOCABULARY)}, **{"do_lower_case": False, **options}
    )


def save_encoder(folder, model_type="bert", seed=0, noise=0.0, **settings):
    """`noise` moves every weight, so that biases of 0 and scales of 1 hide no mistake."""
    torch.manual_seed(seed)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "max_position_embeddings": 64}
    shape |= {"hidden_dim" if model_type == "distilbert" else "intermediate_size": 64}
    config = transformers.AutoConfig.for_model(model_type, vocab_size=len(VOCABULARY), **shape | settings)
    model = transformers.AutoModel.from_config(config)
    with torch.no_grad():
        for weight in model.parameters():
            weight += noise * torch.randn_like(weight)
    model.save_pretrained(folder)
    bert_tokenizer().save_pretrained(folder)
    return folder


def articles(count, seed=0):
    """An article has a topic's label exactly where its abstract names that topic."""
    random = np.random.default_rng(seed)
    truth = random.random((count, len(TOPICS))) < 0.3
    abstracts = [
        " ".join(random.permutation([*np.array(TOPICS)[row], *random.choice(FILLER[:5], random.integers(1, 9))]))
        for row in truth
    ]
    labels = pa.array([np.flatnonzero(row) for row in truth], pa.list_(pa.int32()))
    return pa.table({"title": pa.nulls(count, pa.string()), "abstract": abstracts, "labels": labels}), truth


def token_vectors(folder, sentences, max_length=64):
    """Plain fp32 transformers, one sentence at a time."""
    model, tokenizer = transformers.AutoModel.from_pretrained(folder), bert_tokenizer()
    with torch.no_grad():
        inputs = [
            torch.tensor([tokenizer(text, truncation=True, max_length=max_length).input_ids]) for text in sentences
        ]
        return [model(ids).last_hidden_state[0].numpy() for ids in inputs]


def assert_same_directions(vectors, expected):
    expected = np.array(expected)
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert ((vectors * expected).sum(axis=1) / np.linalg.norm(expected, axis=1)).min() > 0.9997
