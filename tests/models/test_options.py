import subprocess
import sys

import pytest

from meshdb.errors import InputError
from meshdb.models.options import TrainOptions


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("classifier", "forest"),
        ("encoder", " "),
        ("epochs", 0),
        ("epochs", 1.5),
        ("batch_size", -1),
        ("max_tokens", 2),
        ("seed", -1),
        ("learning_rate", 0.0),
        ("learning_rate", float("nan")),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=name.replace("_", " ")):
        TrainOptions(**{name: value})


def test_the_light_modules_import_no_heavy_library():
    code = "import sys, meshdb.models.classifiers, meshdb.models.options, meshdb.models.sentences; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "meshdb.models.classifiers" in loaded
    assert not {"torch", "transformers", "sklearn", "scipy", "duckdb", "polars", "faiss"} & set(loaded)
