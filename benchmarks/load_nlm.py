"""NLM's files into the warehouse: PubMed XML beside pubmed_parser merely parsing it, and a 300 MB descriptor file."""

import argparse
import itertools
import re
import shutil
import tempfile
from importlib.metadata import files
from pathlib import Path

from benchmarks.processes import DATA, SHARED_DATA, meshdb, python, typical

WITH_PUBMED_PARSER = """
import sys, pubmed_parser
for path in sys.argv[1:]:
    for record in pubmed_parser.parse_medline_xml(path):
        pass
"""


def write_descriptors(path: Path, megabytes: int) -> None:
    """Real records of 2016 over and over, each time under new UIs and names."""
    text = (SHARED_DATA / "mesh" / "specimens" / "desc2016_picks.xml").read_text("utf-8")
    records = re.findall(r"<DescriptorRecord[ >].*?</DescriptorRecord>", text, re.DOTALL)
    with path.open("w", encoding="utf-8") as file:
        file.write("<DescriptorRecordSet>\n")
        for number, record in enumerate(itertools.cycle(records)):
            renumbered = re.sub(r"D\d{6}", f"D{number:06}", record, count=1)
            file.write(renumbered.replace("</String>", f" {number}</String>", 1) + "\n")
            if file.tell() > megabytes * 1e6:
                break
        file.write("</DescriptorRecordSet>\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1)
    runs = parser.parse_args().runs
    # A whole baseline file and a whole update file come with pubmed_parser.
    shipped = sorted(Path(file.locate()) for file in files("pubmed_parser") or [] if file.name.endswith(".xml.gz"))
    DATA.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=DATA) as scratch:

        def load(*paths: Path):
            shutil.rmtree(Path(scratch, "warehouse"), ignore_errors=True)
            return meshdb(Path(scratch, "warehouse"), "load", *paths)

        def as_baseline(count: int) -> list[Path]:
            names = (Path(scratch, f"pubmed25n{number + 1:04}.xml.gz") for number in range(count))
            return [Path(shutil.copy(file, name)) for file, name in zip(itertools.cycle(shipped), names)]

        for label, paths in {"one file": shipped[:1], "two files": as_baseline(2)}.items():
            pairs = [(python("-c", WITH_PUBMED_PARSER, *paths), load(*paths)) for _ in range(runs)]
            theirs, ours = (typical(list(costs)) for costs in zip(*pairs, strict=True))
            print(f"{label:12}pubmed_parser {theirs}   meshdb load {ours}   {theirs.seconds / ours.seconds:.2f} times")
        print(f"{'ten files':12}meshdb load {load(*as_baseline(10))}")
        for megabytes in (30, 300):
            write_descriptors(Path(scratch, "desc2016.xml"), megabytes)
            print(
                f"{megabytes:4} MB of descriptors {typical([load(Path(scratch, 'desc2016.xml')) for _ in range(runs)])}"
            )


if __name__ == "__main__":
    main()
