"""Real MEDLINE and MeSH data, kept beside the checkout because abstracts may be under copyright."""

from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_shared = pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="the real data in ../shared is absent")
