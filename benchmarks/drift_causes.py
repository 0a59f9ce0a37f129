"""How often the right cause is named, when each of the four is planted in real articles.

python -m benchmarks.drift_causes [--seeds 5] [--first-seed 1000]

The real articles are dealt at random into two years and go through load and drift like any others. The MeSH
releases are real but for the planted changes, and for coincidences: a twentieth of all scope notes are edited.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import polars as pl

import meshdb
from tests.formats import Article, Descriptor, write_bioasq, write_mesh_xml

EARLIER, LATER = 2018, 2019
PER_KIND = 6
SIZES = [range(200, 1000), range(100, 200)]  # a target's articles a year
EXPECTED = {
    "a new descriptor takes 60%": "vocabulary",
    "a new annotation removes 60%": "vocabulary",
    "indexers drop 60%": "indexing",
    "indexers move 30% elsewhere": "indexing",
    "60% fewer articles are written": "literature",
    "another descriptor moves in": "echo",
}


@dataclass
class Plot:
    """The later year and its MeSH release, as the plants change them."""

    articles: list[Article]
    release: dict[str, Descriptor]
    rng: np.random.Generator
    unwritten: set[int] = field(default_factory=set)

    def some(self, name: str, share: float) -> list[Article]:
        return [each for each in self.articles if name in each.headings and self.rng.random() < share]

    def drop(self, name: str, share: float) -> list[Article]:
        chosen = self.some(name, share)
        for article in chosen:
            article.headings.remove(name)
        return chosen

    def hand_over(self, name: str) -> None:
        host, heir = self.release[name], f"Synthetic Successor {len(self.release)}"
        trees = [f"{number}.999" for number in host.tree_numbers]
        self.release[heir] = Descriptor(f"D9{len(self.release):08}", heir, trees, previous_indexing=[f"{name} (2018)"])
        for article in self.drop(name, 0.6):
            article.headings.append(heir)

    def annotate(self, name: str) -> None:
        self.release[name] = replace(self.release[name], annotation="use only where it is the main subject")
        self.drop(name, 0.6)

    def move(self, name: str, to: str) -> None:
        count = len(self.drop(name, 0.3))
        for article in [each for each in self.some(to, 1) if name not in each.headings][:count]:
            article.headings.append(name)

    def stop_writing(self, name: str) -> None:
        self.unwritten |= {article.pmid for article in self.some(name, 0.6)}


def read_corpus(data: Path) -> tuple[list[Article], dict[str, Descriptor]]:
    history = pl.read_parquet(data / "mesh" / "releases.parquet").sort("release")
    ui_of = dict(history["name", "ui"].iter_rows())
    release = {
        row["ui"]: Descriptor(row["ui"], row["name"], row["tree_numbers"] or [], row["entry_terms"] or [])
        for row in history.filter(release=2022).iter_rows(named=True)
    }
    articles = []
    for row in pl.read_parquet(data / "medline" / "articles.parquet").iter_rows(named=True):
        uis = dict.fromkeys(row["mesh_ui"] or map(ui_of.get, row["mesh"]))
        names = [release[ui].name for ui in uis if ui in release]
        articles.append(Article(row["pmid"], None, names, row["title"], row["abstract"]))
    return articles, {descriptor.name: descriptor for descriptor in release.values()}


def trial(
    articles: list[Article], release: dict[str, Descriptor], size: range, in_literature: bool, rng: np.random.Generator
) -> list[dict[str, str]]:
    """The literature has a trial of its own, since fewer articles on one subject are truly fewer on its neighbours."""
    years = rng.choice([EARLIER, LATER], len(articles))
    dealt = [
        replace(articles[i], year=int(years[i]), headings=list(articles[i].headings))
        for i in rng.permutation(len(articles))
    ]
    edited = {
        name: replace(each, scope_note="Reworded.") if rng.random() < 0.05 else each for name, each in release.items()
    }
    plot = Plot([article for article in dealt if article.year == LATER], edited, rng)
    uses = Counter(name for article in articles for name in article.headings)
    candidates = sorted(name for name, count in uses.items() if count // 2 in size)
    targets = rng.choice(candidates, (PER_KIND, len(EXPECTED)), replace=False).tolist()
    for host, annotated, dropped, mover, fading, visited in targets:
        if in_literature:
            plot.stop_writing(fading)
            continue
        plot.hand_over(host)
        plot.annotate(annotated)
        plot.drop(dropped, 0.6)
        plot.move(mover, visited)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        db = meshdb.open(folder)
        db.load(
            write_mesh_xml(folder / f"desc{EARLIER}.xml", release.values()),
            write_mesh_xml(folder / f"desc{LATER}.xml", plot.release.values()),
            write_bioasq(folder / "allMeSH_2020.json", [each for each in dealt if each.pmid not in plot.unwritten]),
        )
        db.drift()
        return [
            {"planted": kind, "expected": expected, "named": db.explain(name).cause or "no alert"}
            for names in targets
            for name, (kind, expected) in zip(names, EXPECTED.items(), strict=True)
            if (expected == "literature") == in_literature
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=1000, help="the rule was tuned on seeds below 100")
    options = parser.parse_args()
    corpus = read_corpus(options.data)
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    print("| articles a year | planted | cause | named correctly | otherwise |\n| --- | --- | --- | --- | --- |")
    for size in SIZES:
        trials = [trial(*corpus, size, kind, np.random.default_rng(seed)) for kind in (False, True) for seed in seeds]
        rows = pl.DataFrame([row for rows in trials for row in rows])
        for (kind, expected), named in rows.group_by("planted", "expected", maintain_order=True):
            counts = Counter(named["named"])
            right = f"{counts.pop(expected, 0)} of {len(named)}"
            wrong = ", ".join(f"{count} {name}" for name, count in counts.most_common())
            print(f"| {size.start} to {size.stop} | {kind} | {expected} | {right} | {wrong} |", flush=True)
    print("\nThe published rule names no cause.")


if __name__ == "__main__":
    main()
