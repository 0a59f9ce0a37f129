"""Fine-tuning in batches of 16, from model files and abstracts to saved model: meshdb beside a plain fp32 loop."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

from benchmarks import models_common as common
from benchmarks.models_common import DEVICE, ON_GPU
from benchmarks.models_predict import LABELS, plain_scores
from meshdb.models.bert import PAPER, PAPER_TOKENS, default_learning_rate
from meshdb.models.classifiers import load_classifier, train_classifier
from meshdb.models.options import TrainOptions


def plain_training(encoder: str, texts: list[str], targets: NDArray[np.bool_], epochs: int, folder: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(encoder, model_max_length=PAPER_TOKENS)
    model = AutoModelForSequenceClassification.from_pretrained(
        encoder, num_labels=LABELS, problem_type="multi_label_classification"
    )
    model.to(DEVICE).train()
    inputs = tokenizer(texts, padding="max_length", truncation=True, return_tensors="pt")
    inputs["labels"] = torch.from_numpy(targets).float()
    optimizer = torch.optim.AdamW(model.parameters(), default_learning_rate(model.config))
    steps = epochs * -(-len(texts) // PAPER.batch_size)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 5, steps)
    for _ in range(epochs):
        for rows in torch.randperm(len(texts)).split(PAPER.batch_size):
            model(**{name: values[rows].to(DEVICE) for name, values in inputs.items()}).loss.backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    model.save_pretrained(folder)


def main() -> None:
    options = common.parser(__doc__)
    options.add_argument("--articles", type=int, default=20_000 if ON_GPU else 64)
    options.add_argument("--epochs", type=int, default=1)
    options.add_argument("--test-articles", type=int, default=0, help="also compare macro-F1 on this many others")
    arguments = options.parse_args()
    count, epochs = arguments.articles, arguments.epochs
    everything, targets = common.with_labels(common.read_articles(arguments.texts), LABELS)
    examples, test = everything[:count], slice(count, count + arguments.test_articles)

    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "meshdb"), Path(scratch, "plain")
        encoder = common.save_model(arguments, AutoModel, Path(scratch, "encoder"))
        texts = examples["abstract"].to_pylist()
        plain_training(encoder, texts[:2], targets[:2], 1, theirs)  # the device starts up on neither's time
        choices = TrainOptions(encoder=encoder, epochs=epochs)
        seconds, _ = common.timed(partial(train_classifier, examples, LABELS, choices, ours))
        their_seconds, _ = common.timed(partial(plain_training, encoder, texts, targets[:count], epochs, theirs))
        seen = len(examples) * epochs
        rates = {"plain fp32 loop": seen / their_seconds}
        common.report(f"Training on {len(examples):,} articles x {epochs}", "articles", seen / seconds, rates)

        if arguments.test_articles:
            abstracts = everything["abstract"][test].combine_chunks()
            scores = {"trained and run by meshdb": load_classifier(ours).score(abstracts)}
            for name, folder in (("trained by meshdb, run in fp32", ours), ("plain loop, run in fp32", theirs)):
                model = AutoModelForSequenceClassification.from_pretrained(folder).to(DEVICE)
                scores[name] = plain_scores(model, AutoTokenizer.from_pretrained(ours), abstracts.to_pylist(), 64)
            for name, values in scores.items():
                print(f"  macro-F1, {name}: {common.macro_f1(values, targets[test]):.4f}")


if __name__ == "__main__":
    main()
