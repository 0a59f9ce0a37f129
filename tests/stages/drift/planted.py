"""A synthetic study of 2015 to 2018, in which one change of each kind is planted from 2017 on."""

from dataclasses import replace
from functools import cache

import numpy as np

from tests.drift.topics import SPARE, WIDTH, label_sets, member, move
from tests.dumps import article, load_dump
from tests.formats import Descriptor, write_mesh_xml

YEARS, CHANGED_IN, ARTICLES = range(2015, 2019), 2017, 4000
MOVER, VISITED, DROPPED, UNNAMED, HOST = member(0, 3), member(5), member(1), member(2), member(3)
ANNOTATED, FADING, FADING_UNNAMED, RENAMED, DECAYED = member(4), member(6), member(7), member(8), member(9)


def name(descriptor, mesh_year=2019):
    return "Old Name" if descriptor == RENAMED and mesh_year < CHANGED_IN else f"Subject{descriptor:03}"


def release(mesh_year):
    found = [Descriptor(f"D{each:06}", name(each, mesh_year), [f"A{each:03}"]) for each in range(SPARE)]
    if mesh_year >= CHANGED_IN:
        found[ANNOTATED] = replace(found[ANNOTATED], annotation="main subjects only")
        found.append(Descriptor(f"D{SPARE:06}", name(SPARE), [f"A{HOST:03}.1"]))
    return found


@cache
def year_of(year):
    """What each article is about, and what it was indexed with."""
    rng = np.random.default_rng(year)
    has_changed = year >= CHANGED_IN
    about = label_sets(rng, ARTICLES, [0.3 if has_changed and topic in (6, 7) else 1 for topic in range(12)])
    given = about.copy()
    if has_changed:
        move(rng, given, MOVER, to_topic=5, share=0.5)
        taken = rng.random(ARTICLES) < 0.65
        given[:, SPARE] = given[:, HOST] & taken
        given[np.ix_(taken, [DROPPED, UNNAMED, HOST, ANNOTATED])] = False
    return about, given


def pmid(year, row):
    return year * 10_000 + row


def articles(year, mesh_year):
    def word(descriptor):
        return f"jargon{descriptor}" if descriptor in (UNNAMED, FADING_UNNAMED) else name(descriptor)

    return [
        article(
            pmid(year, row),
            year,
            [name(each, mesh_year) for each in np.flatnonzero(given)],
            " ".join(map(word, np.flatnonzero(about))),
        )
        for row, (about, given) in enumerate(zip(*year_of(year), strict=True))
    ]


def load_planted_study(db):
    folder = db.warehouse.folder
    db.load(write_mesh_xml(folder / f"desc{year}.xml", release(year)) for year in range(2015, 2020))
    # The last dump has a thousand articles of 2016 again, without the annotated descriptor.
    reindexed = [
        each | {"meshMajor": [heading for heading in each["meshMajor"] if heading != name(ANNOTATED)]}
        for each in articles(2016, 2019)[:1000]
    ]
    for year in YEARS:
        load_dump(db, year + 1, articles(year, year + 1) + (reindexed if year == 2018 else []))
    # A model that is right about the headings, but misses most of one descriptor from 2018.
    lines = [
        f"{pmid(year, row)},{name(each)}\n"
        for year in YEARS
        for row, each in np.argwhere(year_of(year)[1][:, : WIDTH - 1])
        if not (each == DECAYED and year == 2018 and row % 3)
    ]
    (folder / "scores.csv").write_text("pmid,descriptor\n" + "".join(lines))
    db.predict("mine", from_file=folder / "scores.csv", articles="all", trained_through=2014)
