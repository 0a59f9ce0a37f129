import pytest

from tests.dumps import rows, run_cli
from tests.models.synthetic import save_encoder


def test_what_can_be_derived_again_is_found_and_mended(studied):
    query = "FROM f1_scores JOIN descriptor_counts USING (year, descriptor) ORDER BY ALL"
    before = rows(studied, query)
    assert run_cli(studied, "verify").exit_code == 0
    studied.sql(
        "INSERT INTO texts FROM texts LIMIT 2; INSERT INTO scored_texts FROM scored_texts LIMIT 3; DROP VIEW f1_trend; "
        "UPDATE label_counts SET articles = 1; DELETE FROM label_descriptors WHERE descriptor = 'Humans'",
        write=True,
    )
    found = studied.verify()
    assert set(found["remedy"]) == {"meshdb verify --mend"}
    assert sorted(int(problem.split()[0]) for problem in found["problem"]) == [1, 1, 2, 3, 4]
    assert studied.verify(mend=True).is_empty()
    assert rows(studied, query) == before


@pytest.mark.parametrize(
    ("damage", "remedy"),
    [
        ("DELETE FROM texts WHERE pmid = 2014001", "drop snapshot bioasq-2017"),
        ("INSERT INTO records FROM records LIMIT 1", "drop snapshot bioasq-2017"),
        ("DELETE FROM labels WHERE label_id = 2", "drop snapshot bioasq-2017"),
        ("DELETE FROM labels WHERE label_id = -1", "drop model linear"),
    ],
)
def test_lost_rows_are_found_with_what_to_do(studied, damage, remedy):
    studied.sql(damage, write=True)
    done = run_cli(studied, "verify")
    assert done.exit_code == 1
    assert remedy in done.stdout


def test_damaged_model_and_index_files_are_found(studied, tmp_path):
    studied.embed(encoder=save_encoder(tmp_path / "encoder"), years=2014)
    for file in (
        *studied.warehouse.folder.glob("models/*/*.safetensors"),
        *studied.warehouse.folder.glob("indexes/*/*"),
    ):
        file.write_bytes(file.read_bytes()[:-8] + b"damaged!")
    studied.sql("DELETE FROM embedded_texts WHERE pmid = 2014001", write=True)
    assert [remedy.split()[2] for remedy in studied.verify()["remedy"]] == ["index", "model", "index"]
    studied.train("linear")
    studied.drop(str(tmp_path / "encoder"))
    assert studied.verify().is_empty()


def test_a_damaged_block_is_found(studied):
    query = "SELECT min(block_id) FROM pragma_storage_info('texts') WHERE column_name = 'abstract' AND block_id >= 0"
    [(block,)] = rows(studied, query)
    with studied.warehouse.database.open("r+b") as file:
        file.seek(3 * 4096 + block * 262_144 + 100)
        file.write(b"damaged!")
    assert "cannot be read" in studied.verify()["problem"].item()
