"""Synthetic articles and vocabulary. Every name and sentence is invented, and the same seed gives the same files."""

import json
import random
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

YEARS = range(2015, 2020)
NEW_RELEASE = 2019

_TOPICS = ["Kinase", "Syndrome", "Virus", "Therapy", "Receptor", "Imaging"]
_PER_TOPIC = 11  # so that a descriptor's ten neighbours are the rest of its topic
_CHECK_TAGS = [f"Synthetic Check Tag {letter}" for letter in "ABCDEFGHIJ"]
_MENTIONS = ["We examined {}.", "The {} was measured.", "Results depended on {}.", "Changes in {} were seen."]


@dataclass(frozen=True)
class Plant:
    descriptor: str
    year: int
    change: str
    is_drift: bool = True


@dataclass
class Corpus:
    seed: int = 0
    articles_a_year: int = 2400
    articles: list[tuple[int, int, list[str], list[str]]] = field(init=False)  # pmid, year, mentions, headings

    def __post_init__(self) -> None:
        self._chance = random.Random(self.seed)
        stems = [
            "".join(parts) for parts in product(["Ba", "Do", "Fe", "Ki", "Lu", "Mo"], ["ra", "ne", "vo", "ti"], "xlmn")
        ]
        self._chance.shuffle(stems)
        self.topics = [[f"{stems.pop()} {topic}" for _ in range(_PER_TOPIC)] for topic in _TOPICS]
        self.moved, self.neglected, self.broadened, self.renamed = (topic[0] for topic in self.topics[:4])
        self.former_name = f"{stems.pop()} {_TOPICS[3]}"
        self.hosts = {f"{stems.pop()} {_TOPICS[topic]}": self.topics[topic][0] for topic in (4, 5)}
        self.articles = [
            self._article(year * 100_000 + number, year) for year in YEARS for number in range(self.articles_a_year)
        ]

    @property
    def plants(self) -> list[Plant]:
        return [
            Plant(self.broadened, 2017, "also given to another topic's articles"),
            Plant(self.moved, 2018, "its research moves to another topic"),
            Plant(self.neglected, 2018, "indexers stop using it"),
            *(Plant(host, NEW_RELEASE, f"loses articles to the new {new}") for new, host in self.hosts.items()),
            Plant(self.renamed, 2018, f"only renamed, from {self.former_name}", is_drift=False),
        ]

    def unlabelled_articles(self, new: str) -> set[int]:
        """The articles about a new descriptor that were indexed before it existed."""
        return {pmid for pmid, year, mentions, _ in self.articles if new in mentions and year < NEW_RELEASE}

    def _article(self, pmid: int, year: int) -> tuple[int, int, list[str], list[str]]:
        chance = self._chance
        topic = chance.randrange(len(_TOPICS))
        pool = list(self.topics[topic])
        if year >= 2018 and topic in (0, 3):
            pool = [*pool, self.moved] if topic == 3 else pool[1:]
        subjects = chance.sample(pool, 4)
        stray = chance.choice(chance.choice(self.topics))
        if chance.random() < 0.2 and stray not in subjects:
            subjects.append(stray)
        # Most of a host's articles are about the narrower subject that later gets its own descriptor.
        narrower = {host: new for new, host in self.hosts.items() if chance.random() < 0.6}
        mentions = [narrower.get(subject, subject) for subject in subjects]
        headings = list(mentions if year >= NEW_RELEASE else subjects)
        if year >= 2018 and self.neglected in headings and chance.random() < 0.7:
            headings.remove(self.neglected)
        if year >= 2017 and topic == 0 and self.broadened not in headings and chance.random() < 0.5:
            headings.append(self.broadened)
        headings += [tag for rank, tag in enumerate(_CHECK_TAGS) if chance.random() < 0.8 - rank * 0.05]
        return pmid, year, mentions, headings

    def words(self) -> list[str]:
        """All that the abstracts use."""
        names = [*(name for topic in self.topics for name in topic), *self.hosts]
        text = " ".join([*names, *_MENTIONS, "synthetic article"]).lower().replace("{}", "").replace(".", " . ")
        return sorted(set(text.split()))

    def write(self, folder: Path) -> list[Path]:
        """A BioASQ dump and a MeSH release for the year after each publication year."""
        folder.mkdir(parents=True, exist_ok=True)
        files = {}
        for mesh_year in (year + 1 for year in YEARS):
            files[folder / f"synthetic_allMeSH_{mesh_year}.json"] = self._dump(mesh_year)
            files[folder / f"synthetic_d{mesh_year}.bin"] = self._release(mesh_year)
        for path, text in files.items():
            path.write_text(text, "utf-8")
        return list(files)

    def _name_in(self, mesh_year: int, name: str) -> str:
        return self.former_name if name == self.renamed and mesh_year < 2018 else name

    def _dump(self, mesh_year: int) -> str:
        records = (
            {
                "pmid": str(pmid),
                "year": str(year),
                "journal": "Synthetic Journal",
                "title": f"Synthetic article {pmid}",
                "abstractText": " ".join(
                    _MENTIONS[(pmid + place) % len(_MENTIONS)].format(name.lower())
                    for place, name in enumerate(mentions)
                ),
                "meshMajor": [self._name_in(mesh_year, name) for name in headings],
            }
            for pmid, year, mentions, headings in self.articles
            if year < mesh_year
        )
        return '{"articles":[\n' + ",\n".join(map(json.dumps, records)) + "\n]}\n"

    def _release(self, mesh_year: int) -> str:
        places = {tag: f"M{number:02}" for number, tag in enumerate(_CHECK_TAGS, 1)}
        for branch, topic in enumerate(self.topics, 1):
            places |= {name: f"C{branch:02}.{number:03}" for number, name in enumerate(topic, 1)}
        if mesh_year >= NEW_RELEASE:
            places |= {new: f"{places[host]}.500" for new, host in self.hosts.items()}
        records = []
        for number, (name, place) in enumerate(places.items(), 1):
            lines = ["*NEWRECORD", "RECTYPE = D", f"MH = {self._name_in(mesh_year, name)}", f"MN = {place}"]
            lines.append("MS = A synthetic descriptor.")
            if name in self.hosts:
                lines += [f"PI = {self.hosts[name]} ({YEARS[0]}-{NEW_RELEASE - 1})", f"DX = {NEW_RELEASE}0101"]
            records.append("\n".join([*lines, f"UI = D{990_000 + number}", "", ""]))
        return "".join(records)
