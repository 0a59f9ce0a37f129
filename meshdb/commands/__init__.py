"""The command line: each command parses its options, calls the Python API, and prints."""

from meshdb.commands.app import app


def main() -> None:
    app(prog_name="meshdb")
