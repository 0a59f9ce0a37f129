import json
import shutil
from pathlib import Path

import pytest

from meshdb.errors import InputError
from meshdb.publish.export.folder import checksum, replacing_export

FIRST = {"README.md": "1", "a.parquet": "1", "years/2013.parquet": "1", "gone/2013.parquet": "1"}
SECOND = {"README.md": "2", "a.parquet": "2", "years/2014.parquet": "2"}


def export(folder, files):
    with replacing_export(folder) as new:
        for name, text in files.items():
            (new / name).parent.mkdir(exist_ok=True)
            (new / name).write_text(text)
        sums = {name: checksum(new / name) for name in files}
        (new / "manifest.json").write_text(json.dumps({"written_by": "meshdb", "sha256": sums}))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_it_replaces_its_own_files_and_keeps_others(tmp_path):
    export(tmp_path, FIRST)
    (tmp_path / "years" / "notes.txt").write_text("mine")
    export(tmp_path, SECOND)
    assert contents(tmp_path).items() - {("manifest.json", (tmp_path / "manifest.json").read_text())} == {
        *SECOND.items(),
        ("years/notes.txt", "mine"),
    }
    assert {path.name for path in tmp_path.iterdir() if path.is_dir()} == {"years"}


@pytest.mark.parametrize("name", ["README.md", "manifest.json", "a.parquet", "years"])
@pytest.mark.parametrize("was_exported", [False, True])
def test_a_file_that_it_did_not_write_or_that_was_edited_stays(tmp_path, name, was_exported):
    if was_exported:
        export(tmp_path, {"README.md": "1", "a.parquet": "1"})
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="in the way"):
        export(tmp_path, SECOND)
    assert contents(tmp_path) == before


def test_a_manifest_has_no_say_outside_its_folder(tmp_path):
    (tmp_path / "out").mkdir()
    outside = tmp_path / "outside.txt"
    outside.write_text("mine")
    sums = dict.fromkeys(["../outside.txt", str(outside)], checksum(outside))
    (tmp_path / "out" / "manifest.json").write_text(json.dumps({"written_by": "meshdb", "sha256": sums}))
    export(tmp_path / "out", SECOND)
    assert outside.read_text() == "mine"


@pytest.mark.parametrize("step", range(len(FIRST) + len(SECOND) + 2))
def test_an_interruption_or_a_kill_at_any_rename_leaves_the_last_export(tmp_path, monkeypatch, step):
    folder, killed = tmp_path / "out", tmp_path / "killed"
    export(folder, FIRST)
    before, renames, rename = contents(folder), [], Path.replace

    def interrupted(path, target):
        renames.append(path)
        if len(renames) == step + 1:
            shutil.copytree(folder, killed)
            raise KeyboardInterrupt
        return rename(path, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        export(folder, SECOND)
    assert contents(folder) == before
    assert step == 0 or not (killed / "manifest.json").exists()
    with pytest.raises(KeyboardInterrupt), replacing_export(killed):
        raise KeyboardInterrupt
    assert contents(killed) == before


def test_two_exports_do_not_share_a_folder(tmp_path):
    with pytest.raises(InputError, match="another export"), replacing_export(tmp_path):
        export(tmp_path, FIRST)
