"""Abstracts to label scores: meshdb beside the paper's loop and transformers in batches."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.models_common import DEVICE, ON_GPU, parser, read_articles, report, save_model, timed
from meshdb.models.bert import PAPER_TOKENS, BertClassifier
from meshdb.models.classifiers import predict_batch

LABELS = 198
CALL = 8192  # articles that meshdb is given at a time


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
    options.add_argument("--articles", type=int, default=20_000 if ON_GPU else 80)
    arguments = options.parse_args()
    count = arguments.articles
    everything = read_articles(arguments.texts).select(["title", "abstract"])
    warm_up, articles = everything[: count // 10 + 1], everything[count // 10 + 1 :][:count]
    texts = articles["abstract"].to_pylist()

    with tempfile.TemporaryDirectory() as scratch:
        folder = save_model(arguments, AutoModelForSequenceClassification, Path(scratch), LABELS)
        tokenizer = AutoTokenizer.from_pretrained(folder, model_max_length=PAPER_TOKENS)
        tokenizer.save_pretrained(folder)
        classifier = BertClassifier(Path(folder))
        predict_batch(classifier, warm_up.to_batches()[0], 0.0)
        seconds, batches = timed(lambda: [predict_batch(classifier, part, 0.0) for part in articles.to_batches(CALL)])
        ours = np.concatenate([batch["scores"].flatten().to_numpy() for batch in batches]).reshape(-1, LABELS)

        plain = partial(plain_scores, AutoModelForSequenceClassification.from_pretrained(folder).to(DEVICE), tokenizer)
        rates, difference = {}, 0.0
        for size in (1, 64, 256) if ON_GPU else (1, 16):
            sample = texts[:1000] if size == 1 else texts
            plain(texts[-size:], size)
            their_seconds, theirs = timed(partial(plain, sample, size))
            name = "the paper's loop" if size == 1 else f"transformers in fp32, batches of {size}"
            rates[name] = len(sample) / their_seconds
            difference = max(difference, np.abs(ours[: len(sample)] - theirs).max())

    report(f"Predicting {len(texts):,} articles", "articles", len(texts) / seconds, rates)
    print(f"  largest difference from an fp32 score: {difference:.6f}")


if __name__ == "__main__":
    main()
