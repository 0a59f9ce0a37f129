"""Keeping the derived tables true, inside the transaction that changes what they derive from."""

from meshdb.warehouse import Session


def refresh(session: Session) -> None:
    """Resolve every label, recount the temporary table `changed_parts`, and choose each year's snapshot."""
    session.execute("CREATE TEMP TABLE IF NOT EXISTS changed_parts (part INTEGER)")
    session.run("resolve_labels")
    session.execute("INSERT INTO changed_parts SELECT part FROM parts SEMI JOIN regrouped USING (snapshot_id)")
    if session.value("SELECT count(*) FROM changed_parts"):
        session.run("count_parts")
    session.run("choose_sources")
