"""Files far past the limits are refused by a process that may use little memory and time."""

import gzip
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from meshdb.readers.limits import RECORD_CHARACTERS, UNCHECKED_BYTES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")

CAPPED = """
import resource, sys
from pathlib import Path
from tests.readers.reading import read, InputError
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (1 << 30),) * 2)
for name in sys.argv[1:]:
    try:
        print(len(read(Path(name))), "rows")
    except InputError as error:
        print(error)
"""
XML = b"<PubmedArticleSet><PubmedArticle><MedlineCitation>"
CASES = [
    (XML, b"<a>" + b"text " * 20 + b"</a>", "is longer than 32 MiB"),
    (XML, b"<a/>", "has over 2,000,000 tags"),
    (XML, b"<a>", "depth"),
    (b"PMID- 1\nAB  - a\n", b"      more\n", "is longer than 32 MiB"),
    (b"PMID- 1\nAB  - ", b"one line ", "is longer than 32 MiB"),
    (b'pmid,year,mesh\n1,2020,"', b"never closed " * 9 + b"\n", "is longer than 32 MiB"),
]


def test_refusals_are_quick_and_small(tmp_path):
    expected = {}
    for number, (start, repeated, problem) in enumerate(CASES):
        path = tmp_path / f"{number}.txt"
        path.write_bytes(start + repeated * ((RECORD_CHARACTERS + (2 << 20)) // len(repeated)))
        expected[path] = problem
    (tmp_path / "deep.jsonl").write_text('{"pmid":1,"year":2020,"mesh":' + "[" * 10**5 + "]" * 10**5 + "}\n")
    expected[tmp_path / "deep.jsonl"] = "line 1 is not a JSON object"
    (tmp_path / "bomb.gz").write_bytes(
        b"".join([gzip.compress(b"A=D000001\n"), *[gzip.compress(b" " * (1 << 22) + b"\n")] * 2500])
    )
    expected[tmp_path / "bomb.gz"] = "unpacks to over 300 times its size"
    for name, member in {"bomb.zip": "a.xml", "bomb.xlsx": "[Content_Types].xml"}.items():
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(member, b" " * (UNCHECKED_BYTES + 1))
        expected[tmp_path / name] = "unpacks to over 300 times its size"
    repeated = pa.DictionaryArray.from_arrays([0] * 5000, ["x" * (1 << 20)])
    in_one_row = pa.ListArray.from_arrays([0] + [5000] * 5000, repeated)
    prefix_coded = {"use_dictionary": False, "column_encoding": {"mesh": "DELTA_BYTE_ARRAY"}, "compression": "zstd"}
    columns = [(repeated, {}), (in_one_row, {}), (["x" * (1 << 17)] * 1000, prefix_coded)]
    for number, (mesh, options) in enumerate(columns):
        table = pa.table({"pmid": [1] * len(mesh), "year": [2020] * len(mesh), "mesh": mesh})
        pq.write_table(table, tmp_path / f"{number}.parquet", store_schema=False, **options)
        expected[tmp_path / f"{number}.parquet"] = "unpacks to over 300 times its size"

    run = subprocess.run(
        [sys.executable, "-c", CAPPED, *expected], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    for path in expected:
        path.unlink()
    assert run.returncode == 0, run.stderr
    for line, problem in zip(run.stdout.splitlines(), expected.values(), strict=True):
        assert problem in line
