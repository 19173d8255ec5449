import numpy as np
import pytest

from numkb.config.settings import EncoderSettings
from numkb.download.encoder import locate_encoder
from numkb.kb.embedder import Embedder
from numkb.storage.store import Store
from tests.helpers import ENCODER, numkb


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


def test_a_words_cached_vector_does_not_depend_on_what_is_encoded_beside_it(tmp_path):
    words = "town river lake hill year size name area mass road ship bird tree city king film".split()
    alone = np.concatenate([embedder(tmp_path / "alone").cached([word]) for word in words])
    assert np.array_equal(alone, embedder(tmp_path / "together").cached(words))


@pytest.mark.parametrize(
    "damage",
    [
        lambda content, vector: b"",
        lambda content, vector: b"damaged" * 100,
        lambda content, vector: content[: len(content) // 2],
        lambda content, vector: content[:4096] + bytes(len(content) - 4096),
        lambda content, vector: content.replace(b"vector BLOB", b"vec\xffor BLOB"),
        lambda content, vector: content.replace(vector, vector[::-1]),
    ],
)
def test_a_number_is_embedded_once_and_a_damaged_cache_is_a_miss_that_heals(tmp_path, monkeypatch, damage):
    def embedded():
        return embedder(tmp_path).numbers(np.array([1204.0, 1196.0, 1204.0]), np.array([False, False, True]), digits=2)

    table, rows = embedded()
    assert rows[0] == rows[1] != rows[2]
    (path,) = tmp_path.glob("cache/vectors/*")
    whole = path.read_bytes()
    damaged = damage(whole, table[1].astype(np.float16).tobytes())
    assert damaged != whole
    path.write_bytes(damaged)
    assert embedded()[0] == pytest.approx(table, abs=1e-3)
    monkeypatch.setattr(Embedder, "encode", lambda self, texts: pytest.fail(f"{texts} were embedded again"))
    assert embedded()[0] == pytest.approx(table, abs=1e-3)


def test_the_fallback_stands_in_for_the_default_only_and_says_so(tmp_path):
    cached = tmp_path / "hub" / f"models--{EncoderSettings().fallback.replace('/', '--')}"
    for name, text in {"refs/main": "0" * 40, f"snapshots/{'0' * 40}/config.json": "{}"}.items():
        (cached / name).parent.mkdir(parents=True)
        (cached / name).write_text(text)

    def planned(*settings):
        env = {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
        return numkb("run", "--dry-run", *(f"--set={each}" for each in settings), cwd=tmp_path, env=env, check=False)

    done = planned()
    assert (done.returncode, done.stderr.count("stands in")) == (0, 1)
    assert all("cannot be loaded" in planned(each).stderr for each in ("encoder.name=a/b", "encoder.fallback=null"))
