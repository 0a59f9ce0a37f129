"""The fuzzer's findings, grown from synthetic seeds. One ended the process, so they are read in another."""

import subprocess
import sys
from pathlib import Path

FOUND = sorted(Path(__file__).with_name("fuzzed").iterdir())
CHECK_ALL = "import sys, pathlib, fuzz.target as t; print(len([t.check(pathlib.Path(name)) for name in sys.argv[1:]]))"


def test_each_is_read_or_refused_in_one_line():
    command = [sys.executable, "-c", CHECK_ALL, *FOUND]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.stdout == f"{len(FOUND)}\n", done.stderr
