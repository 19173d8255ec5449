"""The correlation flow from the command line, with tiny language models, and what it leaves in the store."""

import gzip
import json
import math
import random
import shutil
from types import SimpleNamespace

import polars as pl
import pytest
import transformers
from typer.testing import CliRunner

from numkb import CorrelationModel, NumkbError
from numkb.cli import app
from numkb.config.correlation import MODELS
from numkb.config.settings import Settings
from numkb.correlation.marked import Marked
from numkb.correlation.model import load_head
from numkb.correlation.shipped_head import SHIPPED, shipped_config
from numkb.engine.context import Stopped
from numkb.engine.runner import run_step
from numkb.engine.scheduler import run_steps
from numkb.models.correlation.pairs import PairReader
from numkb.models.device import seeded
from numkb.runs.configure import configure
from numkb.runs.correlation import adapted_to_store, check, selected
from numkb.storage.store import Store
from numkb.storage.tables import read_table
from numkb.tasks.correlate.sources import DATA
from numkb.tasks.dag import DAG, select
from tests.helpers import ENCODER, json_lines, ntriples, numkb, settings_for, shared

VERBS = {"positive": "raise", "negative": "lower", "neutral": "ignore"}
POWERS = {"size": 1, "mass": 3, "area": 2, "speed": -1, "pitch": -2, "girth": 0.5}
"""Each attribute of a thing is its size to some power, so every slope is known."""
QUICK = {"percents": [10, 40], "seeds": 2, "epochs": 3}
TINY = {
    "labels": {"starter": False, "held_out": 0.3},
    "kb_labels": {"least_entities": 20},
    "correlation": {"batch_size": 16, "epochs": 20, "learning_rate": 0.005, "penalty": 1},
    "gemm": {"train": 64, "dev": 8, "epochs": 12, "learning_rate": 0.002},
    "genbert": {"numeric": 16, "textual": 8, "masked": 8, "dev": 4},
    "probing": QUICK | {"models": list(MODELS)},
    "finetuning": QUICK | {"models": ["gemm"], "seeds": 1, "epochs": 1},
    "unsupervised": {"enabled": True},
}


def sentence(label, number=7):
    return f"about **{number}** {VERBS[label]} **{number + 5}** m"


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def tiny_models(folder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(ENCODER)
    shape = {"vocab_size": len(tokenizer), "pad_token_id": 0, "hidden_size": 16, "num_attention_heads": 2}
    layers = {"num_hidden_layers": 2, "intermediate_size": 16, "initializer_range": 0.2}
    halves = {
        f"{half}_{name}": 2 for half in ("encoder", "decoder") for name in ("layers", "attention_heads", "ffn_dim")
    }
    configs = {
        "bert": transformers.BertConfig(**shape, **layers),
        "roberta": transformers.RobertaConfig(**shape, **layers),
        "bart": transformers.BartConfig(vocab_size=len(tokenizer), pad_token_id=0, d_model=16, **halves),
    }
    for name, config in configs.items():
        with seeded(0):
            transformers.AutoModel.from_config(config).save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)
    return {name: str(folder / name) for name in configs} | {"default": ENCODER}


def things():
    rng, statements = random.Random(0), []
    for number in range(60):
        size = rng.uniform(1, 9)
        values = {name: size**power for name, power in POWERS.items()} | {"wobble": 1 + abs(size - 5)}
        statements += [f"x:t{number} rdf:type x:Thing", f'x:t{number} rdfs:label "T**{number}"']
        statements += [f'x:t{number} x:{name} "{value:.6f}"^^xsd:decimal' for name, value in values.items()]
    return ntriples(*statements)


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    """A store that holds another KB, and in which every correlation step has then run. Tests must not change it."""
    folder = tmp_path_factory.mktemp("correlation")
    (folder / "other.nt").write_text(ntriples('x:a x:size "1"^^xsd:integer'))
    store = Store(folder / ".numkb")
    run_steps(settings_for(folder / "other.nt"), store, select(until="normalise"))
    before = next(store.runs())

    (folder / "things.nt").write_text(things())
    rows = [{"text": sentence(label, n), "label": label, "group": f"g{n}"} for n in range(1, 41) for label in VERBS]
    write_rows(folder / "labels.jsonl", rows)
    write_rows(folder / "mislabelled.jsonl", [{"text": sentence(label, 77), "label": "neutral"} for label in VERBS])
    measured = [f"It {verb} {n} {unit}." for n in range(1, 41) for verb, unit in [("weighs", "kg"), ("lasts", "hours")]]
    pages = [{"page_id": 10**9 + page, "text": text} for page, text in enumerate(measured)]
    write_rows(folder / "text.jsonl", [*pages, {"page_id": 595, "text": "A page of the test set is 9 km long."}])
    values = TINY | {"bases": tiny_models(folder), "pretraining": {"text": [str(folder / "text.jsonl")]}}
    values["labels"] = TINY["labels"] | {"tests": [str(folder / "mislabelled.jsonl")]}
    (folder / "tiny.yaml").write_text(json.dumps(values))
    command = ["run", folder / "tiny.yaml", "--labels", folder / "labels.jsonl", "--dump", folder / "things.nt"]
    first = numkb("correlate", *command, cwd=folder)
    settings = configure(str(command[1]), [str(command[-1])], None, [f"labels.files={command[3]}"])
    return SimpleNamespace(
        folder=folder,
        store=store,
        before=before,
        command=command,
        first=first,
        settings=adapted_to_store(settings, store),
    )


def correlate(ran, *arguments):
    words = ["correlate", *map(str, arguments), "--store", str(ran.store.root)]
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def table(ran, step, name):
    return read_table(ran.store.current(step) / f"{name}.parquet")


def test_the_model_learns_and_is_scored_on_what_it_has_not_seen(ran):
    scores = {row["set"]: row for row in table(ran, "evaluate-correlation", "scores").to_dicts()}
    assert (scores["given, test"]["macro"], scores["given, test"]["majority"]) == (100, pytest.approx(50 / 3))
    assert (scores["mislabelled.jsonl, test"]["right"], scores["mislabelled.jsonl, test"]["neutral"]) == (1, 50)
    assert "given, test" in ran.first.stdout
    sentences = table(ran, "correlation-labels", "sentences")
    assert dict(sentences["split"].value_counts().rows()) == {"train": 84, "dev": 18, "test": 18}
    assert sentences.select("group", "split").n_unique() == 40


def test_a_second_run_has_nothing_to_do_and_the_kb_keeps_its_defaults(ran):
    assert "Nothing to do: all 25 steps" in correlate(ran, *ran.command)
    assert len(ran.store.versions("normalise")) == 2
    assert ran.store.current("normalise").manifest.version == ran.before.versions["normalise"]
    assert next(ran.store.runs()).settings["pull"] == ran.before.settings["pull"]


@pytest.mark.parametrize(
    ("change", "due"),
    [
        (
            {"gemm.train": 9},
            "pretrain-gemm features-gemm probe-gemm finetune-gemm probe-unsupervised correlation-report",
        ),
        ({"kb_labels.train": True}, "train-correlation evaluate-correlation"),
        ({"correlation.penalty": 2}, "train-correlation evaluate-correlation"),
        ({"finetuning.seeds": 2}, "finetune-gemm correlation-report"),
    ],
)
def test_a_setting_outdates_only_what_depends_on_it(ran, change, due):
    settings = ran.settings.changed(change)
    planned = check(settings, ran.store, selected(settings))
    assert [name for name, state in planned.items() if isinstance(state, str)] == due.split()


def test_the_stores_kb_is_measured_without_its_dump(tmp_path):
    (tmp_path / "kb.nt").write_text(things())
    run_steps(settings_for(tmp_path / "kb.nt"), store := Store(tmp_path / "store"), select(until="normalise"))
    (tmp_path / "kb.nt").unlink()
    settings = adapted_to_store(Settings(), store)
    assert "pull" not in selected(settings).steps
    assert "pull" in selected(adapted_to_store(Settings(), Store(tmp_path / "empty"))).steps
    made = store.get("correlation-kb", run_step(DAG.under(settings)["correlation-kb"], settings, store, {}).version)
    assert made.manifest.counts["pairs measured"] == 21


def test_a_kb_with_no_pairs_gives_a_model_and_no_slope(ran, tmp_path):
    changes = {"pull.dumps": [str(ran.folder / "other.nt")], "bases.default": ran.settings.bases.bert}
    settings, store = ran.settings.changed(changes | {"kb_labels.train": True}), Store(tmp_path)
    steps = (*selected(settings, until="evaluate-correlation").steps, "fit-slope")
    run_steps(settings, store, DAG.select(steps))
    assert store.current("kb-features").manifest.counts["sentences"] == 0
    assert [each.slope for each in CorrelationModel(tmp_path).judge(sentence("positive"))] == [None]


def test_interrupted_features_go_on_from_their_shards_to_the_same_bytes(ran, tmp_path, monkeypatch):
    store, shards, compute = Store(tmp_path), [], PairReader.features_of

    def stop_once(model, readings, say):
        shards.append(len(readings))
        if len(shards) == 2:
            raise Stopped
        return compute(model, readings, say)

    monkeypatch.setattr("numkb.tasks.correlate.features.SHARD", 64)
    monkeypatch.setattr(PairReader, "features_of", stop_once)
    versions = {
        "correlation-labels": run_step(DAG.under(ran.settings)["correlation-labels"], ran.settings, store, {}).version
    }
    with pytest.raises(Stopped):
        run_step(DAG.under(ran.settings)["correlation-features"], ran.settings, store, versions)
    made = run_step(DAG.under(ran.settings)["correlation-features"], ran.settings, store, versions)
    assert (shards, made.version) == ([64, 56, 56], ran.store.current("correlation-features").manifest.version)


def test_a_group_keeps_its_stated_split_and_what_was_trained_on_is_not_scored(ran, tmp_path):
    rows = [{"text": sentence(label, number), "label": label} for number in range(10) for label in VERBS]
    rows[:2] = rows[0] | {"group": "page", "split": "test"}, rows[1] | {"group": "page"}
    path = str(write_rows(tmp_path / "labels.jsonl", [*rows, {"text": rows[0]["text"], "label": "neutral"}]))
    changes = {"labels.files": [path], "labels.tests": [path], "kb_labels.source": "none"}
    settings, store = ran.settings.changed(changes), Store(tmp_path / "store")
    run_steps(settings, store, selected(settings, until="evaluate-correlation"))
    labelled = read_table(store.current("correlation-labels") / "sentences.parquet")
    assert labelled.filter(group="page")["split"].to_list() == ["test", "test"]
    assert store.current("correlation-labels").manifest.counts["repeats with another label"] == 1
    scored = read_table(store.current("evaluate-correlation") / "predictions.parquet").filter(source="labels.jsonl")
    assert set(scored["text"]) == set(labelled.filter(labelled["split"] != "train")["text"])


def test_the_kb_gives_the_true_correlations_and_slopes(ran):
    pairs = table(ran, "correlation-kb", "pairs")
    assert pairs.height == math.comb(len(POWERS) + 1, 2)
    for row in pairs.to_dicts():
        if "wobble" in (row["first"], row["second"]):
            assert row["label"] in ("neutral", None)
            continue
        slope = POWERS[row["second"]] / POWERS[row["first"]]
        assert (row["slope"], row["reverse_slope"]) == pytest.approx((slope, 1 / slope), rel=1e-3)
        assert row["rank_correlation"] == pytest.approx(math.copysign(1, slope))
        assert row["label"] == ("positive" if slope > 0 else "negative")
    sentences = table(ran, "correlation-kb", "sentences").filter(pl.col("label") != "neutral")
    assert sentences.select("group", "split").n_unique() == sentences["group"].n_unique() == 15
    for text, slope in sentences.select("text", "slope").rows():
        marked = Marked.parse(text)
        x, y = (float(marked.text[slice(*span)]) for span in (marked.first, marked.second))
        assert y == pytest.approx(x**slope, rel=0.02)
    assert "constant guess" in ran.first.stdout


def test_the_report_has_every_experiment_and_both_plots(ran):
    trials = table(ran, "correlation-report", "trials")
    probed = ["GenBERT (reduced)", "GeMM (reduced)", "roberta", "bart"]
    assert trials.group_by("method", "model", maintain_order=True).len().rows() == [
        *((method, model, 4) for method in ("linear probing", "linear probing, with KB labels") for model in probed),
        ("fine-tuning", "GeMM (reduced)", 2),
        ("unsupervised", "GeMM (reduced)", 1),
        ("majority", "", 1),
    ]
    plain = trials.filter(method="linear probing")
    assert set(plain.select("percent", "sentences").rows()) == {(10, 12), (40, 48)}
    assert plain.filter(percent=40)["macro"].max() > 70
    for name in ("linear-probing.png", "fine-tuning.png"):
        assert (ran.store.current("correlation-report") / name).read_bytes().startswith(b"\x89PNG")


def test_gemm_learns_dimensions_from_text_that_is_not_scored(ran):
    text = ran.store.current("pretraining-text")
    assert (text.manifest.counts["sentences"], text.manifest.counts["dropped: of a dev or test page"]) == (80, 1)
    row = table(ran, "pretraining-text", "measurements").filter(text="It lasts 2 hours.").row(0, named=True)
    assert (row["masked"], row["dimension"], row["value"]) == ("It lasts [#NUM] [#UNIT].", "time", 7200)
    assert ran.store.current("pretrain-gemm").manifest.counts["dimension right in dev %"] == 100


def test_a_text_is_judged_from_the_command_line_and_from_python(ran):
    assert correlate(ran, sentence("negative", 90)).startswith("90 and 95: negative (negative ")
    (printed,) = json_lines(correlate(ran, "--json", "-3 raise 8 m"))
    (judged,) = CorrelationModel(ran.store.root).judge("-3 raise 8 m")
    assert (printed["text"], printed["probabilities"]) == ("**-3** raise **8** m", judged.probabilities)
    assert sum(judged.probabilities.values()) == pytest.approx(1, abs=1e-3)


def test_predict_gives_a_line_for_each_row_in_order(ran, tmp_path):
    rows = [{"text": sentence(label, 50)} for label in VERBS] + [{"id": "free", "text": "1 or so lower 2 and 3"}]
    lines = json_lines(correlate(ran, "predict", write_rows(tmp_path / "rows.jsonl", rows)))
    assert [(line["id"], line["label"]) for line in lines[:3]] == list(enumerate(VERBS, 1))
    assert [pair["numbers"] for pair in lines[3]["pairs"]] == [["1", "2"], ["1", "3"], ["2", "3"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rnu"], "no command 'rnu'. Did you mean run"),
        (["only **1** here"], "only one number is marked"),
        (["just 1 number"], "no two numbers"),
        (["1 and 2", "--jsno"], "Did you mean --json"),
        (["1 and 2", "--model", "ffff"], "no version train-correlation@ffff"),
        (["run", "--until", "evaluate"], "step of `numkb run`"),
        (["run", "--only", "probe-bart"], "probing.models lacks bart"),
        (["run", "--set", "bases.default=/gone", "--labels", "gone.csv"], r"(?s)gone\.csv.*bases\.default"),
        (["run", "correlation-reduced", "--until", "pretraining-text"], "need text to pretrain on"),
    ],
)
def test_a_mistake_ends_in_one_message(ran, arguments, message):
    with pytest.raises(NumkbError, match=message):
        correlate(ran, *arguments)


def test_the_two_flows_keep_apart():
    with pytest.raises(NumkbError, match="step of `numkb correlate run`"):
        select(until="train-correlation")


def test_the_wikipedia_sets_are_found_in_the_pool_or_refused(tmp_path):
    (tmp_path / "pool.jsonl.gz").write_bytes(gzip.compress(b'{"page_id": 1, "text": "Something else."}\n'))
    with pytest.raises(NumkbError, match="lacks 13,450 of the 13,450"):
        run_step(
            DAG.under(Settings(labels={"wikipedia": str(tmp_path)}))["correlation-wikipedia"],
            Settings(labels={"wikipedia": str(tmp_path)}),
            Store(tmp_path / "s"),
            {},
        )
    store, settings = Store(tmp_path / "s"), Settings(labels={"wikipedia": str(shared("text"))})
    version = store.get(
        "correlation-wikipedia", run_step(DAG.under(settings)["correlation-wikipedia"], settings, store, {}).version
    )
    found = read_table(version / "sentences.parquet")
    shipped = pl.read_csv(DATA / "wikipedia-further.csv")
    spans = [Marked.parse(text).second for text in found.filter(source="wikipedia-further")["text"]]
    assert spans == shipped.select("second_start", "second_end").rows()
    assert found.filter(source="wikipedia").height == 2025
    assert version.manifest.counts["Krippendorff's alpha"] == 0.88


def test_no_page_of_the_shipped_labels_is_both_trained_on_and_scored():
    rows = pl.concat(pl.read_csv(path, columns=["split", "page_id", "sha256"]) for path in DATA.glob("wikipedia*.csv"))
    assert rows.select("page_id", pl.col("split") == "train").n_unique() == rows["page_id"].n_unique()
    assert rows["sha256"].is_unique().all()
    assert (pl.read_csv(DATA / "wikipedia.csv", infer_schema=False)["votes"].str.len_chars() == 3).all()


@pytest.fixture
def shipped(ran, tmp_path, monkeypatch):
    """The small model of `ran` takes the shipped one's place, whose encoder is too large for a test."""
    folder = shutil.copytree((version := ran.store.current("train-correlation")).path, tmp_path / "shipped")
    (folder / "encoder.json").write_text(json.dumps(version.manifest.details["encoder"]))
    for module in ("correlation.shipped_head", "correlation.judge", "tasks.correlate.train"):
        monkeypatch.setattr(f"numkb.{module}.SHIPPED", folder)
    return folder


def test_with_no_store_the_shipped_head_judges(ran, shipped, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed = CliRunner().invoke(app, ["correlate", text := sentence("negative", 90)], catch_exceptions=False)
    assert printed.stdout.startswith("90 and 95: negative (negative ")
    assert CorrelationModel().judge(text) == CorrelationModel(ran.store.root, "shipped").judge(text)
    assert not (tmp_path / ".numkb").exists()
    with pytest.raises(NumkbError, match="no store"):
        CorrelationModel(tmp_path / "misspelt")


def test_a_run_starts_from_the_shipped_head_and_keeps_it_if_nothing_is_new(ran, shipped, tmp_path):
    def run(files):
        changes = {"labels.starter": True, "labels.held_out": 0.1, "labels.files": files, "kb_labels.source": "none"}
        settings = ran.settings.changed(changes | {"correlation.epochs": 1, "correlation.learning_rate": 1e-5})
        run_steps(settings, store := Store(tmp_path / "store"), selected(settings, until="train-correlation"))
        return store.current("train-correlation")

    assert (run([]) / "model.safetensors").read_bytes() == (shipped / "model.safetensors").read_bytes()
    rows = [{"text": f"It has **{n}** doors and **9** keys.", "label": "positive"} for n in range(20)]
    tuned = run([str(write_rows(tmp_path / "own.jsonl", rows))])
    assert (tuned / "model.safetensors").read_bytes() != (shipped / "model.safetensors").read_bytes()
    assert [name for name in tuned.manifest.counts if name.startswith("sentences")] == ["sentences, given"]
    model = CorrelationModel(tmp_path / "store")
    assert [model.judge(sentence(label, 60))[0].label for label in VERBS] == list(VERBS)


def test_the_shipped_head_loads_and_is_for_the_default_encoder_and_layers():
    settings, head = Settings(), load_head(SHIPPED)
    assert shipped_config()["encoder"]["name"] == settings.bases.default
    assert shipped_config()["layers"] == [settings.correlation.lowest, settings.correlation.highest]
    assert len(head.attending) == settings.correlation.attending
