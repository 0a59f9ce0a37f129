"""Invented articles as BioASQ dumps, and short ways to ask a warehouse about them."""

import json
import random


def article(pmid, year, headings, text=None):
    return {
        "journal": "Synthetic Journal",
        "meshMajor": list(headings),
        "year": None if year is None else str(year),
        "abstractText": text or f"Synthetic abstract {pmid}.",
        "pmid": str(pmid),
        "title": f"Synthetic title {pmid}",
    }


def write_dump(path, articles):
    lines = ",\n".join(json.dumps(each, ensure_ascii=False) for each in articles)
    path.write_text(f'{{"articles":[\n{lines}]}}', encoding="utf-8")
    return path


def load_dump(db, mesh_year, articles, **options):
    """Writes the dump in the warehouse's folder, under a name of its own, and loads it."""
    folder = db.warehouse.folder
    path = folder / f"allMeSH_{mesh_year}_part{len(list(folder.glob('allMeSH*')))}.json"
    return db.load(write_dump(path, articles), **options)


def rows(db, query, values=()):
    with db.warehouse.read() as session:
        return session.rows(query, values)


def run_cli(db, *arguments, stdin=None):
    from typer.testing import CliRunner

    from meshdb.commands.app import app

    words = ["--warehouse", db.warehouse.folder, *arguments]
    return CliRunner().invoke(app, list(map(str, words)), input=stdin, catch_exceptions=False)


def answers(db, leaving_out=("files", "results")):
    """Every public view's rows. Those left out tell how the warehouse was filled, not what it holds."""
    from meshdb.warehouse.scripts import views

    names = [view.name for view in views().values() if view.is_public and not view.is_macro]
    with db.warehouse.read() as session:
        return {name: sorted(session.rows(f"FROM {name}"), key=repr) for name in names if name not in leaving_out}


TOPICS = ["Asthma", "Bone", "Cornea", "Dementia", "Eczema", "Fever"]


def worded_articles(years, per_year, seed=0):
    """Articles whose text names most of their topics, so that a classifier can learn them."""
    chance = random.Random(seed)
    for year in years:
        for number in range(per_year):
            topics = chance.sample(TOPICS, chance.randint(1, 3))
            words = [topic.lower() for topic in topics if chance.random() < 0.8] + chance.sample(TOPICS, 1)[
                : number % 4 == 0
            ]
            yield article(year * 1000 + number, year, ["Humans", *topics], f"A study of {' and '.join(words)}.")
