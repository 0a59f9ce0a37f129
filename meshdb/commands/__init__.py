"""The command line: each command parses its options, calls the Python API, and prints."""

import gc
import os


def main() -> None:
    # torch's threads would spin while they wait, which halves a small model's speed beside any other work.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # Imports make millions of objects that are never garbage. Looking for some, then and at exit, takes seconds.
    gc.set_threshold(100_000)
    from meshdb.commands.app import app

    try:
        app(prog_name="meshdb")
    finally:
        gc.freeze()
