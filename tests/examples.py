"""The files that the manual's examples name, and a warehouse made from them.

The articles are synthetic. Descriptors have real names so that the examples can, but their histories are invented.
"""

import random
import shutil
import zipfile
from dataclasses import replace
from functools import cache

import meshdb
from meshdb.demo.encoder import write_tiny_bert
from meshdb.models.options import DEFAULT_CLASSIFIER_ENCODER, DEFAULT_EMBEDDING_ENCODER
from tests.formats import Article, Descriptor, write_bioasq, write_csv, write_mesh_xml, write_pubmed_xml

YEARS = range(2013, 2022)
MARKUP = "<img src=x onerror=alert(1)> & </script><b>Bold"
ABSTRACT_MARK = "We examined"
SEARCH = '("Zika Virus"[MeSH] OR "Mild Cognitive Impairment"[mh] OR Apoptosis[majr]) AND "Base Sequence/genetics"[mh]'
ENCODERS = [
    DEFAULT_CLASSIFIER_ENCODER,
    DEFAULT_EMBEDDING_ENCODER,
    "sentence-transformers/all-MiniLM-L6-v2",
    "google/bert_uncased_L-2_H-128_A-2",
]
_TAGS = ["Humans", "Male", "Female", "Animals", "Adult", "Aged", "Middle Aged", "Child", "Mice", "Adolescent"]
_TOPICS = [
    ["Computational Biology", "Base Sequence", "Molecular Sequence Data", "Phylogeny", "Arboviruses", "Genomics"],
    ["Apoptosis", "Antibodies, Monoclonal", "Neoplasms", "Cell Line", "Iron", MARKUP],
    ["Cognitive Dysfunction", "Asthma", "Risk Factors", "Brain", "Depression", "Obesity"],
]
_NEW = {"Rituximab": ("Antibodies, Monoclonal", 2016), "Zika Virus": ("Arboviruses", 2017)}
_NEW |= {"Ferroptosis": ("Apoptosis", 2020), "Neuroinflammatory Diseases": ("Brain", 2022)}


def _name_in(mesh_year, name):
    return "Mild Cognitive Impairment" if name == "Cognitive Dysfunction" and mesh_year < 2017 else name


def _articles():
    """Base Sequence falls out of use in 2017, and Computational Biology moves to another topic in 2019."""
    chance = random.Random(0)
    for year in YEARS:
        topics = [list(topic) for topic in _TOPICS]
        if year >= 2019:
            topics[2].append(topics[0].pop(0))
        for number in range(300):
            subjects = chance.sample(chance.choice(topics), 3)
            narrower = {host: (new, since) for new, (host, since) in _NEW.items() if chance.random() < 0.5}
            about = [narrower.get(subject, (subject, 0)) for subject in subjects]
            headings = [new if year + 1 >= since else old for old, (new, since) in zip(subjects, about, strict=True)]
            if year >= 2017 and "Base Sequence" in headings and chance.random() < 0.9:
                headings.remove("Base Sequence")
            headings += [tag for tag in _TAGS if chance.random() < 0.6]
            abstract = " ".join(f"{ABSTRACT_MARK} {name.lower()}." for name, _ in about if name != MARKUP)
            yield Article(year * 1000 + number, year, headings, f"Synthetic {MARKUP} {number}", abstract)


def _release(mesh_year):
    names = [*_TAGS, *(name for topic in _TOPICS for name in topic)]
    known = {
        name: Descriptor(f"D{990_000 + number}", _name_in(mesh_year, name), [f"C{number:02}"], scope_note="Synthetic.")
        for number, name in enumerate(names, 1)
    }
    for number, (name, (host, since)) in enumerate(_NEW.items()):
        if since <= mesh_year:
            place, line = f"{known[host].tree_numbers[0]}.500", f"{host} (2000-{since - 1})"
            known[name] = Descriptor(f"D{991_000 + number}", name, [place], previous_indexing=[line], introduced=since)
    return list(known.values())


def write_example_files(folder):
    articles = list(_articles())
    for mesh_year in range(YEARS[0], YEARS[-1] + 2):
        for suffix in ("xml", "xml.gz"):
            write_mesh_xml(folder / f"desc{mesh_year}.{suffix}", _release(mesh_year))
        # The last dump has every year, as real ones do. The others have two, to load quickly.
        first = YEARS[0] if mesh_year > YEARS[-1] else mesh_year - 2
        dumped = [
            replace(article, headings=[_name_in(mesh_year, name) for name in article.headings])
            for article in articles
            if first <= article.year < mesh_year
        ]
        if dumped:
            dump = write_bioasq(folder / f"allMeSH_{mesh_year}.json", dumped)
            with zipfile.ZipFile(dump.with_suffix(".zip"), "w") as archive:
                archive.write(dump, dump.name)
    indexed = [replace(each, indexing_method=["Manual", "Automated"][each.pmid % 2]) for each in articles[-900:]]
    write_pubmed_xml(folder / "pubmed23n0001.xml.gz", indexed)
    write_csv(folder / "articles.csv", articles[-900:])
    scores = (f'{article.pmid},"{name}",0.9\n' for article in articles for name in article.headings[:2])
    (folder / "predictions.csv").write_text("pmid,descriptor,score\n" + "".join(scores))
    (folder / "search.txt").write_text(SEARCH)
    # A folder with a model's name is taken in its place, so nothing is downloaded.
    words = sorted({word for article in articles for word in article.abstract.lower().replace(".", " .").split()})
    encoder = write_tiny_bert(folder / ENCODERS[0], words, seed=0)
    for name in ENCODERS[1:]:
        shutil.copytree(encoder, folder / name)


@cache
def example_folder(base):
    """The files, with every stage run on them in warehouse/. Built once; copy it to change it."""
    folder = base / "examples"
    folder.mkdir()
    write_example_files(folder)
    db, encoder = meshdb.open(folder / "warehouse"), folder / DEFAULT_EMBEDDING_ENCODER
    db.load(folder.glob("desc*.xml.gz"), folder.glob("*.zip"))
    db.train("linear")
    db.predict()
    db.weak_label(encoder=encoder, old=2015, new=2022)
    db.weak_backtest(["hosts", "combined"], encoder=encoder)
    db.drift()
    return folder


def example_db(tmp_path_factory, copy_to=None):
    folder = example_folder(tmp_path_factory.getbasetemp()) / "warehouse"
    return meshdb.open(shutil.copytree(folder, copy_to) if copy_to else folder)
