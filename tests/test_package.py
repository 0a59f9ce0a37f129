import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_a_wheel_holds_every_source_file_and_works_outside_the_checkout(tmp_path):
    source = tmp_path / "source"
    for folder in ("meshdb", "sql"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    expected = {f"meshdb/{file.relative_to(source)}" for file in source.glob("sql/**/*.*")}
    expected |= {str(file.relative_to(source)) for file in source.glob("meshdb/**/*.*")}
    build = "from setuptools.build_meta import build_wheel; build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("meshdb/")} == expected
        wheel.extractall(tmp_path / "site")
    use = "import meshdb, meshdb.sql; print(meshdb.sql.__file__, meshdb.open('new').config(keep_top=7)['keep_top'])"
    printed = subprocess.check_output([sys.executable, "-c", use], cwd=tmp_path / "site", text=True)
    assert printed.split() == [str(tmp_path / "site/meshdb/sql/__init__.py"), "7"]
