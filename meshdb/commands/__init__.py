"""The command line: each command parses its options, calls the Python API, and prints."""

import os

from meshdb.commands.app import app


def main() -> None:
    # torch's threads would spin while they wait, which halves a small model's speed beside any other work.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    app(prog_name="meshdb")
