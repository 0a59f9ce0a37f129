import numpy as np
import pytest

from meshdb.errors import InputError, WarehouseError
from meshdb.weak.threshold import gmm_threshold
from tests.weak import planted


def test_sentences_and_thresholds_keep_nulls_in_place(db, cli):
    found = db.sql("SELECT sentences(text) AS s FROM (VALUES ('One here. Two there.'), (NULL), ('')) AS t(text)")
    assert found["s"].to_list() == [["One here.", "Two there."], None, []]
    scores = [0.1, 0.12, 0.11, 0.8, 0.82]
    found = db.sql("SELECT gmm_threshold(s) AS t FROM (VALUES (?), (NULL), ([0.5, NULL])) AS t(s)", [scores])
    assert found["t"].to_list() == [gmm_threshold(scores).value, None, None]
    assert cli("sql", "select len(SENTENCES('A cat. A dog.')) n", "--format", "csv").stdout == "n\n2\n"


def test_embed_and_similarity_equal_plain_transformers(db, encoder):
    db.embed(encoder, years=2015)
    first, second = planted.plain_vectors(encoder, ["iron levels", "lipid levels"])
    found = db.sql(
        "SELECT embed(text) AS vector, similarity(text, 'lipid levels', $encoder) AS cosine "
        "FROM (SELECT ['iron levels', NULL][1 + range % 2] AS text FROM range(5000))",
        {"encoder": str(encoder)},
    )
    np.testing.assert_allclose(found["vector"][4998], first, atol=2e-3)
    assert found["cosine"][4998] == pytest.approx(first @ second, abs=2e-3)
    assert found.row(4999) == (None, None)


def test_predict_gives_what_the_stage_stores(db, encoder):
    with pytest.raises(WarehouseError, match=r"predict\(\) needs a model"):
        db.sql("SELECT predict('iron')")
    db.config(years="2016-2020", drop_top=0)
    db.train("linear", name="tfidf")
    weak = db.weak_label("weakmesh", encoder=encoder)["model"][0]
    for model, call in (("tfidf", "predict(abstract)"), (weak, "predict(abstract, $model)")):
        db.predict(model)
        stored = db.sql(
            "SELECT pmid, descriptor, score FROM predictions JOIN models USING (model) "
            "WHERE model = $model AND year = 2020 AND score >= threshold ORDER BY ALL",
            {"model": model},
        )
        called = db.sql(
            "SELECT pmid, p.descriptor, p.score "
            f"FROM (SELECT pmid, unnest({call}) AS p FROM articles WHERE year = 2020) "
            "WHERE list_contains($pmids, pmid) ORDER BY ALL",
            {"model": model, "pmids": stored["pmid"].to_list()},
        )
        assert len(stored) >= 2 * planted.PER_TOPIC
        assert called.drop("score").equals(stored.drop("score"))
        assert called["score"].to_list() == pytest.approx(stored["score"].to_list(), abs=2e-3)
    with pytest.raises(InputError, match="there is no model 'other'"):
        db.sql("SELECT predict('iron', 'other')")
