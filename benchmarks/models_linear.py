"""The `linear` classifier beside scikit-learn: time to train, and macro-F1 on other articles."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from joblib import parallel_config
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline

from benchmarks.models_common import ARTICLES, macro_f1, read_articles, report, timed, with_labels
from meshdb.models.classifiers import load_classifier, train_classifier
from meshdb.models.options import TrainOptions

TEST_ARTICLES = 4000


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--texts", type=Path, default=ARTICLES, help="Parquet with `abstract` and `mesh`")
    options.add_argument("--articles", type=int, default=20_000)
    options.add_argument("--labels", type=int, default=200)
    options.add_argument("--repeated", type=int, metavar="N", help="time meshdb alone, on the articles repeated to N")
    arguments = options.parse_args()
    everything, targets = with_labels(read_articles(arguments.texts), arguments.labels)
    training = slice(TEST_ARTICLES, TEST_ARTICLES + arguments.articles)
    examples, test = everything[training], everything["abstract"][:TEST_ARTICLES].cast(pa.large_string())

    if arguments.repeated:
        examples = everything.take(np.arange(arguments.repeated) % len(everything))
    with tempfile.TemporaryDirectory() as scratch:
        seconds, _ = timed(partial(train_classifier, examples, arguments.labels, TrainOptions("linear"), Path(scratch)))
        ours = load_classifier(Path(scratch)).score(test)
    if arguments.repeated:
        print(f"Training on {len(examples):,} repeated articles: {seconds:.0f} s")
        return
    regressions = OneVsRestClassifier(LogisticRegression(C=10, solver="liblinear", dual=True), n_jobs=-1)
    pipeline = make_pipeline(TfidfVectorizer(min_df=2, sublinear_tf=True, dtype=np.float32), regressions)
    with parallel_config("threading"):  # liblinear releases the GIL, and processes are slow to start
        their_seconds, _ = timed(partial(pipeline.fit, examples["abstract"].to_pylist(), targets[training]))
    theirs = pipeline.predict_proba(test.to_pylist())

    count = len(examples)
    report(f"Training on {count:,} articles", "articles", count / seconds, {"scikit-learn": count / their_seconds})
    for name, scores in (("meshdb", ours), ("scikit-learn, not calibrated", theirs)):
        print(f"  macro-F1 at 0.3, {name}: {macro_f1(scores, targets[:TEST_ARTICLES]):.3f}")


if __name__ == "__main__":
    main()
