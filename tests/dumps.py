"""Invented articles as BioASQ dumps, and short ways to ask a warehouse about them."""

import json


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
