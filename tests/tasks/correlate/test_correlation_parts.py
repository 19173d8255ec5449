"""The models and the measures of the correlation flow, one at a time."""

import re
from collections import Counter
from decimal import Decimal
from random import Random

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from scipy.stats import linregress
from transformers import BertForMaskedLM, DebertaV2Config, DebertaV2Model

from numkb.config.section import Training
from numkb.correlation.marked import Marked, read_labelled
from numkb.correlation.model import load_head, predicted
from numkb.correlation.pairing import pairs_in
from numkb.correlation.scores import calibration_error, f1_scores, majority, numbered
from numkb.models.correlation.backbone import Backbone
from numkb.models.correlation.classifier import PairClassifier, balanced
from numkb.models.correlation.frozen import MiddleLayers, pooled
from numkb.models.correlation.gemm import GeMM, Guess, MeasurementHeads, add_masks
from numkb.models.correlation.genbert import GenBERT
from numkb.models.correlation.head import PairHead
from numkb.models.correlation.pairs import MAX_TOKENS
from numkb.models.device import seeded
from numkb.models.trainer import Objective, Session, fit
from numkb.runs.configure import configure
from numkb.tasks.correlate.kb.slope import ridge
from numkb.tasks.correlate.paper.unsupervised import best_threshold, classified, pearson, variants
from numkb.tasks.correlate.pretraining import gemm, genbert, sums
from numkb.tasks.correlate.pretraining.stories import story
from numkb.tasks.correlate.sources import DATA
from tests.helpers import ENCODER, released


@pytest.fixture
def backbone():
    return Backbone(ENCODER)


def test_f1_is_the_papers():
    """Always answering neutral, on the paper's 1,155 neutral of 2,025, is near its 23.7 (71.1 / 0 / 0)."""
    gold = numbered(["neutral"] * 1155 + ["positive"] * 746 + ["negative"] * 124)
    assert list(f1_scores(gold, majority(gold)).values()) == pytest.approx([24.2, 72.6, 0, 0], abs=0.05)
    found = f1_scores(np.array([0, 0, 1, 1, 2, 2]), np.array([0, 1, 1, 1, 2, 0]))
    assert found == pytest.approx({"negative": 50, "neutral": 80, "positive": 200 / 3, "macro": 590 / 9})


def test_the_starter_set_has_no_word_that_gives_a_label_away():
    rows = [row for path in DATA.glob("starter-*.jsonl") for row in read_labelled(path)]
    assert len(rows) >= 900 and sum(row.label == "negative" for row in rows) >= len(rows) / 5
    counts = Counter((word, row.label) for row in rows for word in set(re.findall("[a-z]+", row.marked.text.lower())))
    totals = Counter(word for word, _ in counts.elements())
    assert [key for key, count in counts.items() if totals[key[0]] >= 50 and count > 0.8 * totals[key[0]]] == []


def test_unmarked_numbers_are_paired_within_a_paragraph():
    text = "Built in 1990, it is 5 km (3 mi) long. It is red. It has 4\nlanes and cost $9 million.\n\nAlone: 7 m."
    assert list(map(str, pairs_in(text))) == [
        "Built in 1990, it is **5** km (3 mi) long. It has **4** lanes and cost $9 million.",
        "Built in 1990, it is **5** km (3 mi) long. It has 4 lanes and cost $**9 million**.",
        "It has **4** lanes and cost $**9 million**.",
    ]
    assert list(map(str, pairs_in("It grew from 4,000 to 9,000."))) == ["It grew from **4,000** to **9,000**."]
    assert len(pairs_in("It has 3 schools, 12 shops and a population of 1500.")) == 3
    assert pairs_in("three hundred and seventy-five thousand four hundred and twenty-three people in 4 towns")
    assert list(map(str, pairs_in("In 1990 it had 4 lanes."))) == ["In **1990** it had **4** lanes."]
    with pytest.raises(ValueError, match="more than 300 pairs"):
        pairs_in("3 cats, " * 30)


def test_both_numbers_survive_in_a_long_text_and_padding_changes_nothing(backbone):
    model = PairClassifier(backbone).eval()
    long = Marked.parse("so " * 200 + "**12** cats " + "and " * 200 + "**3.5** dogs")
    short = Marked.parse("**1** or **2**")
    readings = [model.read(each.text, each.first, each.second) for each in (long, short)]
    ids, *numbers = map(np.array, readings[0])
    assert (len(ids), *(backbone.tokenizer.decode(ids[each]) for each in numbers)) == (MAX_TOKENS, "12", "3. 5")
    together, alone = (model.features_of(each, lambda _: None) for each in (readings, readings[1:]))
    assert torch.allclose(together[1], alone[0], atol=1e-4)


def test_the_default_model_reads_the_middle_layers_at_the_two_numbers(backbone):
    ids = torch.tensor([backbone.tokens("[1] or [2]").ids])
    states = torch.stack(backbone.eval().network(ids, output_hidden_states=True).hidden_states[3:5]).mean(0)[0]
    model = MiddleLayers(backbone, 0.5, 0.7)
    (found,) = model.features_of([model.read("1 or 2", (0, 1), (5, 6))], lambda _: None)
    assert torch.allclose(pooled(found), torch.stack([states.mean(0), states[2], states[6]]), atol=1e-2)
    assert len(backbone.network.encoder.layer) == 4


def test_deberta_gives_the_same_states_from_only_the_distances_that_occur(backbone):
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "num_hidden_layers": 2}
    relative = {"relative_attention": True, "position_buckets": 32, "pos_att_type": ["p2c", "c2p"]}
    with seeded(0):
        network = DebertaV2Model(DebertaV2Config(vocab_size=len(backbone.tokenizer), **shape, **relative)).eval()
        torch.nn.init.normal_(network.encoder.rel_embeddings.weight, std=30)
    backbone.network, backbone.config = network, network.config
    batches = [backbone.pad([backbone.tokens("so it is " * words).ids]) for words in (2, 20, 7)]
    expected = [network(each.ids).last_hidden_state for each in batches]
    model = MiddleLayers(backbone, 1, 1)
    torch.testing.assert_close(list(map(model.states, batches)), expected)


def test_the_head_ignores_padding_and_the_order_of_sentences():
    with seeded(0):
        head = PairHead(8, attending=2).eval()
        sentences = [torch.cat([torch.randn(size, 8), torch.eye(size)[:, :3]], 1) for size in (9, 4, 6)]
    for each in sentences:
        each[:, 8] = 1
    alone = torch.cat([head.chances([each]) for each in sentences])
    torch.testing.assert_close(head.chances(sentences), alone)
    assert alone.std(0).min() > 1e-3


def test_a_head_that_is_too_sure_is_softened_to_how_often_it_is_right():
    head, sentence = PairHead(1), torch.ones(1, 4)
    head.linear.bias.data = torch.tensor([0, 0, 2 * np.log(8)]).float()
    head.soften([sentence] * 10, torch.tensor([0, 1, *[2] * 8]))
    assert head.chances([sentence])[0].tolist() == pytest.approx([0.1, 0.1, 0.8])


def test_a_released_head_is_linear_on_the_mean_states(tmp_path):
    shapes = released("weights")["correlation"]["model.safetensors"]
    with seeded(0):
        weights = {name: torch.rand(*map(int, shape.split("x"))) / 10 + 0.5 for name, shape in shapes.items()}
        states = torch.rand(3, 384)
    save_file(weights, tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text('{"width": 384}')
    s, a, b = (torch.stack([states.mean(0), *states[1:]]) - weights["mean"]) / weights["spread"]
    logits = weights["linear.weight"] @ torch.cat([s, (a + b) / 2, a * b, (a - b).abs()]) + weights["linear.bias"]
    features = torch.cat([states, torch.tensor([[1, 0, 0], [1, 1, 0], [1, 0, 1]])], 1)
    torch.testing.assert_close(load_head(tmp_path).chances([features])[0], logits.softmax(0), atol=1e-3, rtol=0)


def test_the_calibration_error_is_the_gap_between_sureness_and_being_right():
    chances = np.array([[0.75, 0.25, 0]] * 4 + [[0, 0, 1]] * 4)
    assert calibration_error(np.array([0, 0, 0, 1, 2, 2, 2, 2]), chances) == 0
    assert calibration_error(np.array([0, 1, 1, 1, 2, 2, 2, 0]), chances) == pytest.approx((50 + 25) / 2)


def test_each_class_weighs_the_same():
    weights = balanced(torch.tensor([0, 0, 0, 2]))
    assert weights.tolist() == pytest.approx([2 / 3, 2 / 3, 2 / 3, 2])


def test_batches_of_like_length_cover_every_example_once():
    model, lengths, seen = torch.nn.Linear(1, 1), np.arange(43) % 4, []
    objective = Objective(43, lambda rows, rng: seen.append(rows), lambda _: model.bias.sum(), lambda: 0.0, lengths)
    fit(model, objective, Training(epochs=1, batch_size=5), Session(0, lambda *_: None))
    assert sorted(np.concatenate(seen)) == list(range(43))
    assert sum(np.ptp(lengths[rows]) for rows in seen[:-1]) <= 3


def test_gemms_loss_counts_only_the_units_of_the_true_dimension():
    heads = MeasurementHeads(4, dimension_of=[0, 0, 1], medians=[0.0, 0.0, 0.0])
    guess = Guess(torch.tensor([[1.0, 1.0]]), torch.tensor([[0.0, 0.0, 50.0]]), torch.tensor([[9.0, 2.0, 9.0]]))
    assert heads.loss(guess, torch.tensor([1]), torch.tensor([5.0])).item() == pytest.approx(2 * np.log(2) + 3)
    assert heads.best_units(guess).tolist() == [0]


def test_gemm_fits_a_small_set_in_which_the_units_median_says_nothing(backbone):
    sizes = {"ant": 0.005, "pen": 0.15, "car": 4, "ship": 200, "road": 3e4, "river": 2e6}
    with seeded(0):
        add_masks(backbone)
        model = GeMM(backbone, MeasurementHeads(backbone.width, dimension_of=[0], medians=[3.0]))
    texts = backbone.pad([backbone.tokens(f"The {thing} is [#NUM] [#UNIT] long.").ids for thing in sizes])
    units, logs = torch.zeros(6, dtype=torch.int64), torch.tensor(list(sizes.values())).log()
    objective = Objective(
        40,
        lambda *_: texts,
        lambda texts: model.heads.loss(model(texts), units, logs),
        lambda: 0.0,
        apart=(model.heads, gemm.HEAD_RATE),
    )
    fit(model, objective, Training(epochs=1, batch_size=1, learning_rate=3e-4), Session(0, lambda *_: None))
    assert (model(texts).locations[:, 0] - logs).abs().mean() < (logs - logs.median()).abs().mean() / 10


def test_genbert_reads_digits_and_learns_to_point_and_to_generate(backbone):
    with seeded(0):
        backbone.config.update({"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2})
        backbone.config.update({"num_hidden_layers": 1, "vocab_size": 10_000})
        whole = BertForMaskedLM(backbone.config)
        backbone.network, backbone.width = whole.bert, 32
        model = GenBERT(backbone, whole.cls.predictions).eval()
    pieces = backbone.tokenizer.convert_ids_to_tokens(backbone.tokens("1800 men").ids)
    assert pieces[1:-1] == ["1", "##8", "##0", "##0", "men"]
    cases = [("12 + 9", "21"), ("7 + 9", "16"), ("least(123, 12)", "12")]
    asked = genbert.questions(backbone, [sums.Exercise(*each) for each in cases])
    assert (asked.starts.tolist(), asked.ends.tolist()) == ([[-1], [-1], [7]], [[-1], [-1], [8]])
    assert not model.exact(asked).any()
    objective = Objective(60, lambda *_: asked, lambda each: model.answer_loss(each).mean(), lambda: 0.0)
    fit(model, objective, Training(epochs=1, batch_size=1, learning_rate=0.02), Session(0, lambda *_: None))
    assert model.exact(asked).all()


def test_generated_exercises_have_the_right_answers():
    rng, operands = Random(0), {False: set(), True: set()}
    for dev in [False, True] * 100:
        signed = sums.KINDS[0](rng, dev)
        terms = [Decimal(each) for each in re.findall(r"-?[\d.]+", signed.question.replace("- ", "-"))]
        assert sum(terms) == Decimal(signed.answer)
        operands[dev] |= {abs(int(term)) for term in terms}
    assert not operands[False] & operands[True]
    totals = [each for each in (story(rng) for _ in range(300)) if each.question.endswith("in total?")]
    for each in totals:
        events = re.findall(rf"(\w+) (\d+) \w+ {each.question[9:-21]}\.", each.passage)
        lost = ("lost", "dismissed", "up", "forfeited")
        assert sum(int(count) * (-1 if verb in lost else 1) for verb, count in events) == int(each.answer)
    assert len(totals) > 20


def test_the_unsupervised_probe_masks_one_number_and_sweeps_the_other():
    marked = Marked.parse("A **5** km (3 mi) walk takes **1,000** steps.")
    texts, unit = variants(marked, np.array([0.5, 2]))
    assert (texts, unit) == ([f"A [#NUM] [#UNIT] walk takes {each} steps." for each in ("500", "2,000")], "kilometer")
    x, rows = np.arange(4.0), np.array([[1, 2, 4, 9], [5, 4, 3, 2], [1, 3, 1, 2], [2, 2, 2, 2.0]])
    found = pearson(x, rows)
    assert found == pytest.approx([*(linregress(x, row).rvalue for row in rows[:3]), 0])
    gold = numbered(["positive", "negative", "neutral", "neutral"])
    assert classified(found, best_threshold(found, gold)).tolist() == gold.tolist()


def test_ridge_recovers_a_line():
    x = torch.rand(40, 3, generator=torch.Generator().manual_seed(0))
    y = x @ torch.tensor([2.0, -1.0, 0.0]) + 5
    assert torch.allclose(predicted(ridge(x[:30], y[:30], 1e-4), x[30:]), y[30:], atol=1e-3)


@pytest.mark.parametrize(("preset", "full"), [("correlation-reduced", False), ("correlation-full", True)])
def test_only_the_full_preset_escapes_the_name_reduced(preset, full):
    settings = configure(preset, [], None, [])
    exercises = settings.genbert.numeric + settings.genbert.textual
    assert (settings.gemm.train >= gemm.FULL_SIZE, exercises >= genbert.FULL_SIZE) == (full, full)
