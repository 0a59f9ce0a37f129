import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

from meshdb.errors import InputError, ModelError, WarehouseError
from meshdb.stages import shards
from meshdb.stages.embed import index, staged
from meshdb.stages.embed.index import SentenceIndex
from tests.dumps import article, load_dump, rows
from tests.weak import planted

ZIKA = "Zika mosquito microcephaly."


def assert_vectors_match_sentences(db, encoder):
    numbers, sentences = zip(*rows(db, "SELECT vector, sentence FROM sentence_vectors ORDER BY vector"), strict=True)
    store = SentenceIndex(db.warehouse, str(encoder)).store()
    assert list(numbers) == list(range(len(store)))
    np.testing.assert_allclose(
        store.read(np.array(numbers)), planted.plain_vectors(encoder, list(sentences)), atol=2e-3
    )


def test_each_text_is_embedded_once_and_each_vector_names_its_sentence(db, encoder):
    load_dump(
        db,
        2022,
        [
            article(1, 2016, ["Diet"], "  Iron é \N{MATHEMATICAL ITALIC SMALL ALPHA} levels.\n\nLow risk. Low risk.")
            | {"title": None}
        ],
    )
    assert db.embed(encoder, years=2016)["added"].item() == 7 * planted.PER_TOPIC + 1
    assert db.embed(encoder)["added"].item() == 7 * planted.PER_TOPIC + 1
    assert db.embed(encoder)["added"].item() == 0
    found = rows(db, "SELECT field, sentence FROM sentence_vectors WHERE pmid = 1 ORDER BY vector")
    assert found == [
        ("abstract", "Iron é \N{MATHEMATICAL ITALIC SMALL ALPHA} levels."),
        ("abstract", "Low risk."),
        ("abstract", "Low risk."),
    ]
    assert_vectors_match_sentences(db, encoder)


def test_an_encoder_is_its_weights_and_not_its_name(db, encoder, tmp_path):
    db.embed(encoder, years=2015)
    copy = shutil.copytree(encoder, tmp_path / "copy")
    assert db.embed(copy, years=2015)["added"].item() == 0
    planted.save_bag_encoder(copy, seed=1)
    with pytest.raises(WarehouseError, match="nothing is embedded with"):
        db.search("zika", encoder=copy)
    assert db.embed(copy, years=2015)["added"].item() == 1
    assert rows(db, "SELECT count(DISTINCT identity), sum(texts) FROM indexes") == [(2, 2)]
    assert db.drop(str(copy), kind="index") == "index"
    assert rows(db, "FROM indexes") == []
    assert not list((db.warehouse.folder / "indexes").iterdir())


def fail_at_second(patch, owner, name):
    real, calls = getattr(owner, name), []

    def failing(*arguments, **keywords):
        calls.append(real(*arguments, **keywords))
        if len(calls) == 2:
            raise OSError("No space left on device")
        return calls[-1]

    patch.setattr(owner, name, failing)


@pytest.fixture
def small_files(monkeypatch):
    monkeypatch.setattr(staged, "TEXTS_PER_FILE", 33)
    monkeypatch.setattr(shards, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(shards, "_MOST_BATCH_ROWS", 32)


@pytest.mark.usefixtures("small_files")
@pytest.mark.parametrize("step", [(staged, "write_shard"), (staged.StagedVectors, "_pack"), (Path, "replace")])
def test_an_interrupted_job_shows_nothing_loses_nothing_and_leaves_no_file(db, encoder, monkeypatch, step):
    with monkeypatch.context() as patch:
        fail_at_second(patch, *step)
        with pytest.raises(OSError, match="No space"):
            db.embed(encoder)
    assert rows(db, "FROM sentence_vectors") == []
    assert db.verify().is_empty()
    added, texts = db.embed(encoder).select("added", "texts").row(0)
    assert added <= texts - 32
    assert texts == 14 * planted.PER_TOPIC + 1
    on_disk = {path.name for path in db.warehouse.folder.glob("indexes/*/*")}
    assert on_disk == {file for (file,) in rows(db, "SELECT file FROM vector_shards")}
    assert_vectors_match_sentences(db, encoder)


@pytest.mark.usefixtures("small_files")
def test_vectors_that_fill_a_file_go_straight_into_it_and_are_compressed(db, encoder, monkeypatch):
    monkeypatch.setattr(staged, "TEXTS_PER_FILE", 32)
    monkeypatch.setattr(index, "VectorStore", partial(index.VectorStore, segment_size=200))
    db.embed(encoder, years=2016)
    db.embed(encoder)
    assert len(list(db.warehouse.folder.glob("indexes/*/codes-*"))) >= 2
    assert_vectors_match_sentences(db, encoder)
    assert set(db.search(ZIKA, top=12, years="2017-2020")["pmid"]) == planted.pmids("Zika", later=True)


@pytest.mark.usefixtures("small_files")
def test_a_job_that_deleted_none_of_its_checkpoints_adds_nothing_twice(db, encoder, monkeypatch):
    def kept_shard(path, missing_ok=False):
        path.rename(path.with_suffix(".kept")) if path.name.startswith("shard") else unlink(path, missing_ok)

    unlink = Path.unlink
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", kept_shard)
        patch.setattr(shutil, "rmtree", lambda *arguments, **keywords: None)
        db.embed(encoder, years=2016)
    assert [path.rename(path.with_suffix(".parquet")) for path in db.warehouse.folder.glob("work/*/*.kept")]
    assert db.embed(encoder)["texts"].item() == 14 * planted.PER_TOPIC + 1
    assert_vectors_match_sentences(db, encoder)


@pytest.mark.usefixtures("small_files")
def test_only_mending_deletes_an_unfinished_jobs_vectors(db, encoder, monkeypatch):
    fail_at_second(monkeypatch, staged, "write_shard")
    with pytest.raises(OSError, match="No space"):
        db.embed(encoder)
    db.drop("bioasq-2021")
    assert list(db.warehouse.folder.glob("indexes/*/*"))
    db.verify(mend=True)
    assert not list(db.warehouse.folder.glob("indexes/*/*"))


def test_search_is_exact_and_filters(db, encoder, cli):
    db.embed(encoder)
    everything = rows(db, "SELECT DISTINCT pmid, sentence FROM sentence_vectors")
    query, *vectors = planted.plain_vectors(encoder, ["zika mosquito", *(sentence for _, sentence in everything)])
    found = db.search("zika mosquito", top=30)
    assert found["score"].to_list() == pytest.approx(sorted(np.array(vectors) @ query, reverse=True)[:30], abs=2e-3)
    assert set(db.search(ZIKA, top=12, years="2017-2020")["pmid"]) == planted.pmids("Zika", later=True)
    assert db.search("zika", top=1, descriptor="diet").select("pmid", "year").row(0) == (planted.STRAY, 2015)
    assert db.search("zika", years=1999).is_empty()
    assert "999  2015  abstract  Zika mosquito" in cli("search", "zika", "mosquito", "--year", 2015).stdout


def test_search_skips_dropped_articles(db, encoder):
    db.embed(encoder)
    db.drop("bioasq-2021")
    assert set(db.search(ZIKA, top=13)["pmid"]) == planted.pmids("Zika") | {planted.STRAY}


def test_refusals_name_the_next_step(db, encoder, cli, tmp_path):
    assert "run `meshdb embed`" in cli("search", "zika").stderr
    assert "no loaded article is from those years" in cli("embed", "--encoder", encoder, "--years", "1950").stderr
    with pytest.raises(InputError, match="empty"):
        db.search(" ")
    with pytest.raises(ModelError):
        db.embed(tmp_path)
    assert rows(db, "FROM indexes") == []


def test_bert_base_cased_in_biobert_layout(db, tmp_path):
    folder, name = tmp_path / "biobert", "google-bert/bert-base-cased"
    model = transformers.AutoModel.from_pretrained(name)
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    shutil.copy(transformers.utils.cached_file(name, "vocab.txt"), folder)
    db.embed(folder, years=2015)
    found = db.search("Zika Virus", top=4)
    query, *vectors = planted.plain_vectors(name, ["Zika Virus", *found["sentence"]])
    assert found["score"].to_list() == pytest.approx(np.array(vectors) @ query, abs=2e-3)
