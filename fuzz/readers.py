"""Fuzzes the readers and the host parser: any input must give rows or a one-line InputError.

    python -m fuzz.readers CORPUS_FOLDER -max_total_time=300

An empty corpus folder is seeded with a synthetic file of each format. Keep each finding in tests/readers/fuzzed.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["meshdb"]):
    from fuzz.target import check

from tests import formats

NOTE = "91; was A 1975-90 (see under B & C, D 1975-83); X was indexed under E/blood 2010-2018"


def seed(corpus: Path) -> None:
    articles = [
        formats.Article(pmid, headings=[formats.Heading("DNA, Bacterial", "D004269", True), "Humans"])
        for pmid in (1, 2)
    ]
    for name, write in formats.ARTICLE_WRITERS.items():
        write(corpus / name.removesuffix(".gz"), articles)
    descriptor = formats.Descriptor("D000001", "A", ["A01"], ["B"], ["C"], public_note=NOTE, introduced=1991)
    for write in (formats.write_mesh_xml, formats.write_mesh_ascii, formats.write_name_ui):
        write(corpus / write.__name__, [descriptor])
    for write in (formats.write_supplement_xml, formats.write_supplement_ascii):
        write(corpus / write.__name__, [formats.Supplement("C000001", "a", [descriptor])])
    (corpus / "dates").write_text("pmid;year;mesh;uis;completed\n1.0;2.019;Humans, A;D000001:A|D000002;4.3.2020\n")
    (corpus / "scores").write_text("pmid,labels,scores\n1,A,50%\n2,['A' 'B'],[0.5 1.]\n")
    (corpus / "submission").write_text('{"documents":[{"pmid":1,"labels":["D000818"]}]}')
    (corpus / "search").write_text('#1 ("A, B/c"[Mesh:noexp] OR (d*[mh])) NOT e[tiab]\n2 exp *F/dt or "G"/\n')
    (corpus / "history").write_text('Search number,Query\n1,"""A""[mh]"\n')
    (corpus / "terms").write_text("Descriptor;UI\nA;D000001\nhttps://pubmed.ncbi.nlm.nih.gov/?term=a%5Bmh%5D\n")
    (corpus / "note").write_text(NOTE)


def attempt(path: Path, data: bytes) -> None:
    path.write_bytes(data)
    check(path)


def main() -> None:
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    if not any(corpus.iterdir()):
        seed(corpus)
    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup(sys.argv, lambda data: attempt(Path(scratch, "input"), data))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
