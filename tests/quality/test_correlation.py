"""The default correlation model, with the small encoder, on Wikipedia's model-labelled dev sentences."""

import shutil
from functools import partial

import polars as pl
import pytest

from numkb.tasks.correlate.sources import DATA
from numkb.tasks.external_inputs import RESOLVERS, _files
from tests.helpers import correlation_store, documented_code, shared


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """To save time, with a seventh of the further sentences and a head of two members."""
    folder = tmp_path_factory.mktemp("correlation")
    shutil.copy(DATA / "wikipedia.csv", folder)
    (folder / "wikipedia-further.csv").write_text(
        "\n".join((DATA / "wikipedia-further.csv").read_text().split()[:1500])
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(RESOLVERS, "wikipedia_labels", partial(_files, lambda _: sorted(folder.glob("*.csv"))))
        return correlation_store(folder, labels={"wikipedia": str(shared("text"))}, correlation={"attending": 1})


def test_the_macro_f1_stays_above_its_floor_and_the_probabilities_are_calibrated(store):
    """Always giving the commonest label scores 23.6."""
    (scores,) = store.glob("versions/evaluate-correlation/*/scores.parquet")
    (row,) = pl.read_parquet(scores).filter(set="wikipedia, dev").to_dicts()
    assert row["sentences"] == 911
    assert row["macro"] >= 48
    assert row["calibration_error"] <= 7


def test_the_documented_way_of_judging(store, monkeypatch, capsys):
    monkeypatch.chdir(store.parent)
    (code,) = documented_code("correlation.md").values()
    exec(code, names := {})
    chances = names["judgement"].probabilities
    assert capsys.readouterr().out == f"('22', '3') {max(chances, key=chances.get)} {chances}\n"
    assert sum(chances[label] for label in ("negative", "neutral", "positive")) == pytest.approx(1, abs=0.001)
