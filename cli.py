"""`python cli.py ...` is the same as `meshdb ...`."""

from meshdb.commands import main

if __name__ == "__main__":
    main()
