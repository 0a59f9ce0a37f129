"""The published study in plain Python, sharing no code with meshdb."""

from collections import Counter
from itertools import pairwise, permutations

import pytest

from tests.dumps import rows


class Study:
    def __init__(self, dumps, years, drop_top=10, keep_top=300, neighbors=10):
        """`dumps` maps a MeSH year to its BioASQ records."""
        self.subsets, self.sources, counted = {}, {}, set()
        latest = {mesh_year: {int(a["pmid"]): a for a in dump} for mesh_year, dump in dumps.items()}
        by_year = {}
        for mesh_year in sorted(latest, reverse=True):
            own = {}
            for pmid, record in latest[mesh_year].items():
                if record["meshMajor"] and record["year"] and int(record["year"]) < mesh_year:
                    own.setdefault(int(record["year"]), {})[pmid] = set(record["meshMajor"])
            by_year |= {year: (mesh_year, subset) for year, subset in own.items()}
        for year, (mesh_year, subset) in sorted(by_year.items()):
            if year in years:
                self.subsets[year] = {pmid: names for pmid, names in subset.items() if pmid not in counted}
                self.sources[year] = mesh_year
            counted |= subset.keys()
        self.ranked = {
            year: sorted(Counter(n for names in subset.values() for n in names).items(), key=lambda c: (-c[1], c[0]))
            for year, subset in self.subsets.items()
        }
        self.frequent = {y: {n for n, _ in r[drop_top : drop_top + keep_top]} for y, r in self.ranked.items()}
        self.descriptors = set.intersection(*self.frequent.values()) if self.frequent else set()
        self.sets = {}
        for year, subset in self.subsets.items():
            pairs = Counter(pair for names in subset.values() for pair in permutations(names & self.descriptors, 2))
            for name in self.descriptors:
                met = [(other, pairs[name, other]) for other in self.descriptors if pairs[name, other]]
                self.sets[year, name] = sorted(met, key=lambda m: (-m[1], m[0]))[:neighbors]

    def drift(self):
        for before, after in pairwise(self.subsets):
            for name in sorted(self.descriptors):
                first, old, new = ({n for n, _ in self.sets[y, name]} for y in (min(self.subsets), before, after))
                yield before, after, name, len(new - old), sorted(new - old), sorted(old - new), len(new - first)

    def expected_rows(self):
        drift = list(self.drift())
        spread = Counter((before, after, new) for before, after, _, new, *_ in drift)
        return {
            "year, pmid, snapshot FROM year_articles": [
                (y, pmid, f"bioasq-{self.sources[y]}") for y, subset in self.subsets.items() for pmid in subset
            ],
            "year, descriptor, articles, rank FROM descriptor_counts": [
                (y, name, n, rank) for y, ranked in self.ranked.items() for rank, (name, n) in enumerate(ranked, 1)
            ],
            "descriptor FROM study_descriptors": [(name,) for name in self.descriptors],
            "year, descriptors, articles, articles_frequent, articles_study FROM year_sizes": [
                (
                    year,
                    len(self.ranked[year]),
                    len(subset),
                    sum(bool(names & self.frequent[year]) for names in subset.values()),
                    sum(bool(names & self.descriptors) for names in subset.values()),
                )
                for year, subset in self.subsets.items()
            ],
            "year, descriptor, rank, neighbor, articles FROM cooccurrence_sets": [
                (*key, rank, *met) for key, members in self.sets.items() for rank, met in enumerate(members, 1)
            ],
            "year_from, year_to, descriptor, new_neighbors, entered, departed, new_since_first_year "
            "FROM cooccurrence_drift": drift,
            "year_from, year_to, new_neighbors, descriptors, share FROM cooccurrence_distribution": [
                (*key, count, count / len(self.descriptors)) for key, count in spread.items()
            ],
        }

    def check(self, db):
        for query, expected in self.expected_rows().items():
            assert sorted(rows(db, f"SELECT {query}")) == sorted(expected), query

    def check_f1(self, db, model, labels, given, predicted, trained_through, min_f1=0.1):
        """`given` is the PMIDs that the model scored, and `predicted` its (pmid, descriptor) above the threshold."""
        scores = {}
        for year, subset in self.subsets.items():
            scored = {pmid: names for pmid, names in subset.items() if pmid in given}
            for name in labels if scored else ():
                marks = Counter((name in names, (pmid, name) in predicted) for pmid, names in scored.items())
                tp, fp, fn = marks[True, True], marks[False, True], marks[True, False]
                scores[year, name] = (tp, fp, fn, 2 * tp / (2 * tp + fp + fn) if tp + fp + fn else None)
        found = rows(db, "SELECT year, descriptor, tp, fp, fn, f1 FROM f1_scores WHERE model = ?", [model])
        assert sorted(found) == sorted((*key, *counts) for key, counts in scores.items())
        deltas = {}
        for before, after in pairwise(year for year in self.subsets if year > trained_through):
            for name in labels:
                old, new = (scores.get((year, name), [None])[-1] or 0 for year in (before, after))
                if min(old, new) >= min_f1:
                    deltas.setdefault(before, {})[name] = (new - old) / old
        found = rows(db, "SELECT year_from, descriptor, change FROM f1_deltas WHERE model = ?", [model])
        assert sorted(found) == sorted((year, *delta) for year, own in deltas.items() for delta in own.items())
        trend = dict(rows(db, "SELECT year_from, mean_change FROM f1_trend WHERE model = ?", [model]))
        assert trend == pytest.approx({year: sum(own.values()) / len(own) for year, own in deltas.items()})
        return deltas
