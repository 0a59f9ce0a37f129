"""False alerts, recall and precision on real label sets with known changes, beside the published rule.

python -m benchmarks.drift_accuracy [--seeds 10] [--first-seed 1000]
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq
from scipy.sparse import csr_array

from benchmarks import drift_plants as plants
from meshdb.drift.counts import Flags, YearCounts, uses_of
from meshdb.drift.f1 import Confusion
from meshdb.drift.history import IS_ALERT, f1_drift, heading_drift

FALSE_DISCOVERY_RATE = 0.05
F1_DRAWS = 50  # per seed
CHECK_TAGS = [
    *["Humans", "Animals", "Male", "Female", "Pregnancy", "Mice", "Rats", "Infant, Newborn", "Infant"],
    *["Child, Preschool", "Child", "Adolescent", "Young Adult", "Adult", "Middle Aged", "Aged", "Aged, 80 and over"],
]
TOPICS = {"cancer": "C04", "heart": "C14", "nerves": "C10", "bacteria": "B03", "plants": "B01.650"}


@dataclass(frozen=True)
class Corpus:
    articles: csr_array
    check_tags: Flags
    topics: list[Flags]  # per topic, the articles with a heading from its branch of the tree

    @classmethod
    def read(cls, data: Path) -> "Corpus":
        articles, uis = plants.read_label_sets(data / "medline" / "bioasq_gold_labels.parquet")
        release = pq.read_table(data / "mesh" / "releases.parquet", filters=[("release", "=", 2014)]).to_pylist()
        columns = np.array(uis + [""] * plants.SPARE_IDS)

        def branch(tree: str) -> list[str]:
            return [
                row["ui"] for row in release if any(number.startswith(tree) for number in row["tree_numbers"] or [])
            ]

        check_tags = np.isin(columns, [row["ui"] for row in release if row["name"] in CHECK_TAGS])
        return cls(articles, check_tags, [articles @ np.isin(columns, branch(tree)) > 0 for tree in TOPICS.values()])


def published_rule(years: list[csr_array]) -> set[int]:
    """Those of the thousand most used that have three or more new members among their ten closest, in any year."""
    closest = []
    for year in years:
        pairs = YearCounts.of(year[:, plants.FREQUENT]).pairs.toarray()
        np.fill_diagonal(pairs, -1)
        closest.append([set(row) for row in np.argsort(-pairs, axis=1, kind="stable")[:, :10]])
    return {
        int(descriptor)
        for descriptor, *sets in zip(plants.FREQUENT, *closest, strict=True)
        if any(len(sets[i] - sets[i - 1]) >= 3 for i in range(1, len(sets)))
    }


def alerts_in(years: list[csr_array]) -> pl.DataFrame:
    return heading_drift(years.__getitem__, range(len(years)), FALSE_DISCOVERY_RATE).filter(IS_ALERT)


def quiet_cases(corpus: Corpus, rng: np.random.Generator) -> Iterator[tuple[str, list[csr_array]]]:
    before, after = plants.deal(corpus.articles, rng)
    width = before.shape[1]
    yield "no drift", [before, after]
    yield "40% of headings dropped", [before, plants.thin(after, rng, np.full(width, 0.6))]
    yield "each thinned at its own rate", [before, plants.thin(after, rng, rng.uniform(0.3, 1, width))]
    yield "all but check tags thinned", [before, plants.thin(after, rng, np.where(corpus.check_tags, 1, 0.6))]
    # A third of the topic's articles go to the earlier year and two thirds to the later; the others go half and half.
    for name, topic in [
        ("one heading's topic doubled", corpus.articles[:, [rng.integers(10, 100)]].toarray()[:, 0] > 0),
        ("a tree branch's topic doubled", corpus.topics[rng.integers(len(corpus.topics))]),
    ]:
        yield name, list(plants.deal(corpus.articles, rng, np.where(topic, 2 / 3, 1 / 2)))


def planted_cases(corpus: Corpus, rng: np.random.Generator) -> Iterator[tuple[str, list[csr_array], set[int]]]:
    before, after = plants.deal(corpus.articles, rng)
    targets = plants.choose_targets(before.shape[1], rng)
    truth = {target.descriptor for target in targets}
    for name, change, share in [
        ("20% moved", plants.move, 0.2),
        ("10% moved", plants.move, 0.1),
        ("broadened by 20%", plants.broaden, 0.2),
        ("narrowed by 20%", plants.narrow, 0.2),
        ("split, 30% to a new one", plants.split, 0.3),
    ]:
        yield name, [before, plants.plant(after, rng, change, targets, share)], truth
    year_of = rng.integers(5, size=corpus.articles.shape[0])
    years = [plants.plant(corpus.articles[year_of == i], rng, plants.move, targets, 0.1 * i) for i in range(5)]
    yield "10% more moved in each of 4 years", years, truth


def false_alerts(corpus: Corpus, rng: np.random.Generator) -> Iterator[dict[str, object]]:
    for case, years in quiet_cases(corpus, rng):
        alerts = alerts_in(years)
        usage = alerts.filter(signal="usage")["descriptor"].to_numpy()
        yield {
            "case": case,
            "context": len(alerts) - len(usage),
            "usage": len(usage),
            "usage, check tags": int(corpus.check_tags[usage].sum()),
            "published rule": len(published_rule(years)),
        }


def found_sources(corpus: Corpus, rng: np.random.Generator) -> Iterator[dict[str, object]]:
    for case, years, truth in planted_cases(corpus, rng):
        sources = alerts_in(years).filter(pl.col("source") == pl.col("descriptor"))
        row: dict[str, object] = {"case": case}
        for prefix, found in ("", set(sources["descriptor"])), ("published ", published_rule(years)):
            row[f"{prefix}recall"] = len(found & truth) / len(truth)
            row[f"{prefix}precision"] = len(found & truth) / len(found) if found else None
        yield row


def f1_alerts(corpus: Corpus, rng: np.random.Generator) -> Iterator[dict[str, object]]:
    for _ in range(F1_DRAWS):
        yield from f1_draw(corpus, rng)


def f1_draw(corpus: Corpus, rng: np.random.Generator) -> Iterator[dict[str, object]]:
    """A simulated classifier on the real counts, whose descriptors each become up to four times rarer or commoner."""
    articles = corpus.articles.shape[0] // 2
    prevalence = uses_of(corpus.articles)[plants.FREQUENT] / corpus.articles.shape[0]
    recall, precision = rng.uniform(0.2, 0.9, (2, len(prevalence)))
    false_alarms = prevalence * recall * (1 / precision - 1)
    growth = 4 ** rng.uniform(-1, 1, len(prevalence))

    def year(prevalence: np.ndarray, recall: np.ndarray, fallout: np.ndarray) -> Confusion:
        positives = rng.binomial(articles, prevalence)
        tp = rng.binomial(positives, recall)
        return Confusion(articles, *np.array([tp, rng.binomial(articles - positives, fallout), positives - tp], float))

    fallout = false_alarms / (1 - prevalence)
    before = year(prevalence, recall, fallout)
    for case, later_fallout, decayed in [
        ("prevalence alone", fallout, 0),
        ("prevalence, false alarms following it", np.minimum(false_alarms * growth / (1 - prevalence * growth), 1), 0),
        ("prevalence, and recall halved for 50", fallout, plants.PLANTED),
    ]:
        truth = rng.permutation(len(prevalence)) < decayed
        after = year(prevalence * growth, np.where(truth, recall / 2, recall), later_fallout)
        found = f1_drift({0: before, 1: after}, FALSE_DISCOVERY_RATE).filter(IS_ALERT)["descriptor"].to_numpy()
        yield {
            "case": case,
            "alerts": len(found),
            "false discovery rate": (~truth[found]).sum() / max(len(found), 1),
            "recall": truth[found].sum() / decayed if decayed else None,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1000, help="the method was tuned on seeds below 100")
    options = parser.parse_args()
    corpus = Corpus.read(options.data)
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    figures = pl.exclude("case")
    for title, measure, summary in [
        ("Alerts where no context changed: the most in any seed", false_alerts, [figures.max()]),
        (
            "Sources found among 50 planted: the mean",
            found_sources,
            [figures.mean(), pl.min("recall", "precision").name.prefix("least ")],
        ),
        ("F1 alerts among 990 descriptors: the mean", f1_alerts, [figures.mean()]),
    ]:
        rows = pl.DataFrame([row for seed in seeds for row in measure(corpus, np.random.default_rng(seed))])
        with pl.Config(
            tbl_formatting="MARKDOWN",
            tbl_cols=-1,
            tbl_width_chars=200,
            fmt_str_lengths=60,
            float_precision=3,
            tbl_hide_column_data_types=True,
            tbl_hide_dataframe_shape=True,
        ):
            print(f"\n{title}\n\n{rows.group_by('case', maintain_order=True).agg(summary)}", flush=True)


if __name__ == "__main__":
    main()
