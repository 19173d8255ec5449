import numpy as np
import pytest

from numkb.storage.store import Store
from numkb.tasks.embed.source import locate_encoder
from numkb.tasks.embed.texts import Embedder
from numkb.tasks.settings import EncoderSettings
from tests.helpers import ENCODER


def embedder(folder, pooling="mean"):
    store = Store(folder)
    return Embedder(locate_encoder(EncoderSettings(name=ENCODER, pooling=pooling), store), store, "cpu")


@pytest.mark.parametrize("pooling", ["first", "mean"])
def test_a_question_is_nearest_to_its_attribute(tmp_path, pooling):
    texts = ["which town has the most inhabitants", "population of town", "length of river", "date of birth"]
    vectors, tokens = embedder(tmp_path, pooling).encode(texts)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert (vectors[1:] @ vectors[0]).argmax() == 0
    assert [len(each) for each in tokens] == [len(text.split()) + 2 for text in texts]


def test_a_number_is_embedded_once_and_a_damaged_cache_does_no_harm(tmp_path, monkeypatch):
    values, is_date = np.array([1204.0, 1196.0, 1204.0]), np.array([False, False, True])
    table, rows = embedder(tmp_path).numbers(values, is_date, digits=2)
    assert rows[0] == rows[1] != rows[2]
    with monkeypatch.context() as patch:
        patch.setattr(Embedder, "encode", lambda self, texts: pytest.fail(f"{texts} were embedded again"))
        assert np.array_equal(embedder(tmp_path).numbers(values, is_date, digits=2)[0], table)
    next(tmp_path.glob("cache/vectors/*")).write_bytes(b"damaged" * 100)
    assert np.array_equal(embedder(tmp_path).numbers(values, is_date, digits=2)[0], table)
