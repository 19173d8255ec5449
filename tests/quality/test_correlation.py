"""The default correlation model, with the small encoder, on Wikipedia's model-labelled dev sentences."""

import polars as pl
import pytest

from tests.helpers import correlation_store, documented_code, shared


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return correlation_store(tmp_path_factory.mktemp("correlation"), labels={"wikipedia": str(shared("text"))})


def test_the_macro_f1_stays_above_its_floor(store):
    """Three seeds gave 48.9 to 50.4, and always giving the commonest label gives 22.7."""
    (scores,) = store.glob("versions/evaluate-correlation/*/scores.parquet")
    (row,) = pl.read_parquet(scores).filter(set="wikipedia, dev").to_dicts()
    assert row["sentences"] == 260
    assert row["macro"] >= 46


def test_the_documented_way_of_judging(store, monkeypatch, capsys):
    monkeypatch.chdir(store.parent)
    (code,) = documented_code("correlation.md").values()
    exec(code, names := {})
    chances = names["judgement"].probabilities
    assert capsys.readouterr().out == f"('22', '3') {max(chances, key=chances.get)} {chances}\n"
    assert sum(chances[label] for label in ("negative", "neutral", "positive")) == pytest.approx(1, abs=0.001)
