"""Fit the weights of the method `combined` on the tuning half of a warehouse's backtest, and print them.

    python -m benchmarks.weak_combiner WAREHOUSE [--encoder M]

The held-out half is not read. Beside the weights stand their cross-validated F1 and that of `terms`, also with all
but three of each descriptor's articles taken out, and with none: real candidates are poorer than a backtest's.
"""

import argparse
import hashlib
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support

import meshdb
from meshdb.stages.embed.index import SentenceIndex
from meshdb.stages.weak.backtest import Backtest
from meshdb.weak import combined, rules
from meshdb.weak.options import BacktestOptions

FOLDS = 7
SHARES = {"as sampled": 1, "made rare": 0.01, "made absent": 0.01}


@dataclass
class Pool:
    fold: int
    kind: str
    signals: dict
    truth: np.ndarray
    has_term: np.ndarray


def tuning_pools(test):
    tuning = [n for n, ui in enumerate(test.uis) if hashlib.md5(ui.encode()).digest()[-1] % 2 == 0]
    test.corpus.embed(np.unique(np.concatenate([test.candidates[n] for n in tuning])))
    for count, n in enumerate(tuning):
        target, truth = test.targets[n], test.truths[n]
        versions = {"as sampled": np.ones_like(truth)}
        if (~truth).sum() >= 60:
            versions |= {"made rare": ~truth | (truth.cumsum() <= 3), "made absent": ~truth}
        for kind, kept in versions.items():
            articles = test.corpus.read(test.candidates[n][kept], with_vectors=True)
            has_term = rules.term_match(target, articles).scores > 0
            yield Pool(count % FOLDS, kind, combined.signals(target, articles)[0], truth[kept], has_term)


def fit(pools):
    names = [name for name in pools[0].signals if name != "bias"]
    features = np.vstack([np.column_stack([pool.signals[name] for name in names]) for pool in pools])
    # Every descriptor counts alike in a macro-F1, and an error costs more where it has few articles.
    shares = [SHARES[pool.kind] * 60 / np.sqrt(max(3, pool.truth.sum()) * len(pool.truth)) for pool in pools]
    model = LogisticRegression(C=0.3, solver="newton-cholesky")
    model.fit(
        features, np.concatenate([pool.truth for pool in pools]), np.repeat(shares, [len(p.truth) for p in pools])
    )
    return dict(zip(["bias", *names], np.append(model.intercept_, model.coef_).round(2).tolist(), strict=True))


def labelled(weights, pool):
    chances = combined.weigh(weights, pool.signals)
    return chances >= combined.cut([chances])[0].value


def describe(pairs):
    wrong = np.concatenate([given[~truth] for truth, given in pairs])
    text = f"{len(pairs)} descriptors, {wrong.mean():.1%} of negatives labelled"
    if not any(truth.any() for truth, _ in pairs):
        return text
    scores = [precision_recall_fscore_support(*pair, average="binary", zero_division=np.nan)[:3] for pair in pairs]
    return text + ", precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*np.nanmean(scores, axis=0))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("warehouse")
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    options = parser.parse_args()
    warehouse = meshdb.open(options.warehouse).warehouse
    with warehouse.workspace("weak") as workspace:
        pools = list(
            tuning_pools(Backtest(SentenceIndex(warehouse, options.encoder), BacktestOptions(), True, workspace))
        )
    print(f"WEIGHTS = {fit(pools)}")
    weights = [fit([pool for pool in pools if pool.fold != fold]) for fold in range(FOLDS)]
    methods = {"combined": lambda pool: labelled(weights[pool.fold], pool), "terms": lambda pool: pool.has_term}
    for kind in SHARES:
        for name, label in methods.items():
            print(f"{kind:11} {name:8} {describe([(pool.truth, label(pool)) for pool in pools if pool.kind == kind])}")


if __name__ == "__main__":
    main()
