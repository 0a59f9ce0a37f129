"""Abstracts to stored scores: meshdb beside the paper's loop and transformers in batches, which store nothing."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.models_common import DEVICE, ON_GPU, parser, read_articles, report, save_model, timed
from benchmarks.models_stored import DESTINATION, predicted
from meshdb.models.bert import PAPER_TOKENS
from meshdb.models.classifiers import MANIFEST, load_predictor

LABELS = 198


@torch.inference_mode()
def plain_scores(model: Any, tokenizer: Any, texts: list[str], size: int) -> NDArray[np.float32]:
    """fp32 transformers. One article at a time is padded to the full length, as in the paper's code."""
    scores = []
    for start in range(0, len(texts), size):
        padding = "max_length" if size == 1 else "longest"
        inputs = tokenizer(texts[start : start + size], padding=padding, truncation=True, return_tensors="pt")
        scores.append(model(**inputs.to(DEVICE)).logits.sigmoid().cpu().numpy())
    return np.concatenate(scores)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--articles", type=int, default=20_000 if ON_GPU else 240)
    arguments = options.parse_args()
    count = arguments.articles
    everything = read_articles(arguments.texts).select(["title", "abstract"])
    warm_up, articles = everything[: count // 10 + 1], everything[count // 10 + 1 :][:count]
    texts = articles["abstract"].to_pylist()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(save_model(arguments, AutoModelForSequenceClassification, Path(scratch, "model"), LABELS))
        tokenizer = AutoTokenizer.from_pretrained(folder, model_max_length=PAPER_TOKENS)
        tokenizer.save_pretrained(folder)
        (folder / MANIFEST).write_text('{"kind": "bert"}')
        load = partial(load_predictor, folder, 0.0)
        load()(warm_up.to_batches()[0])
        seconds, scores = predicted(articles, folder, LABELS, load, Path(scratch))
        ours = scores.reshape(-1, LABELS)

        plain = partial(plain_scores, AutoModelForSequenceClassification.from_pretrained(folder).to(DEVICE), tokenizer)
        rates, difference = {}, 0.0
        for size in (1, 64, 256) if ON_GPU else (1, 16):
            sample = texts[:1000] if size == 1 else texts
            plain(texts[-size:], size)
            their_seconds, theirs = timed(partial(plain, sample, size))
            name = "the paper's loop" if size == 1 else f"transformers in fp32, batches of {size}"
            rates[name] = len(sample) / their_seconds
            difference = max(difference, np.abs(ours[: len(sample)] - theirs).max())

    report(f"Predicting {len(texts):,} articles into {DESTINATION}", "articles", len(texts) / seconds, rates)
    print(f"  largest difference from an fp32 score: {difference:.6f}")


if __name__ == "__main__":
    main()
