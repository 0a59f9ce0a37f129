"""meshdb drift"""

from meshdb.api.database import MeshDB


def drift(db: MeshDB) -> None:
    """Find the descriptors that drifted, and print the published study's tables."""
    from meshdb.commands.published import print_published_tables

    print_published_tables(db.drift())
