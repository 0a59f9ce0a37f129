from tests.weak.fixtures import db, encoder, files, loaded  # noqa: F401
