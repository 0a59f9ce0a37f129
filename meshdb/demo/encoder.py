"""A tiny BERT with random weights, made on the spot so that the demo downloads nothing."""

from collections.abc import Sequence
from pathlib import Path


def write_tiny_bert(folder: Path, words: Sequence[str], seed: int) -> Path:
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    from meshdb.models.pretrained import quiet_transformers

    vocabulary = {token: number for number, token in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    config = BertConfig(
        vocab_size=len(vocabulary), hidden_size=128, num_hidden_layers=1, num_attention_heads=4, intermediate_size=128
    )
    with torch.random.fork_rng(devices=[]), quiet_transformers():
        torch.manual_seed(seed)
        BertModel(config).save_pretrained(folder)
    BertTokenizer(vocabulary).save_pretrained(folder)
    return folder
