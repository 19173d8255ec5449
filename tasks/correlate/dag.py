"""The steps of `numkb correlate run`: the default model's, and then those of the paper's experiments."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from numkb.config.correlation import MODELS, ModelName
from numkb.config.settings import Settings
from numkb.correlation.step_names import (
    EVALUATE,
    FEATURES,
    KB,
    KB_FEATURES,
    LABELS,
    PRETRAINED,
    REPORT,
    SLOPE,
    TEST_FEATURES,
    TEXT,
    TRAIN,
    UNSUPERVISED,
    WIKIPEDIA,
    WIKIPEDIA_FEATURES,
)
from numkb.engine.dag import Condition
from numkb.engine.step import Step

SWEEPS = tuple(f"{method}-{model}" for method in ("probe", "finetune") for model in MODELS)

_TRAINS: dict[str, Any] = {"resumes": True, "trains": True}
_LAYERS = ("correlation.lowest", "correlation.highest")
_MEASURING = ("least_entities", "correlated", "uncorrelated", "pairs", "sentences")
_SWEEPING = ("epochs", "patience", "batch_size", "learning_rate", "percents", "seeds")


def _step(name: str, function: str, needs: tuple[str, ...] = (), settings: tuple[str, ...] = (), **more: Any) -> Step:
    return Step(name, "correlate", function, needs, settings, **more)


def _encoding(name: str, sentences: str, *external: str, splits: tuple[str, ...] = ()) -> Step:
    more: dict[str, Any] = {"external": ("default_base", *external), "arguments": splits, "resumes": True}
    return _step(name, "features:extract", (sentences,), _LAYERS, revision=2, **more)


def _experiments(model: ModelName) -> list[Step]:
    pretrained = (PRETRAINED[model],) if model in PRETRAINED else ()
    own: dict[str, Any] = {"arguments": (model,), "external": () if pretrained else (f"{model}_base",), "resumes": True}
    probing = ("seed", *(f"probing.{each}" for each in _SWEEPING))
    tuning = ("seed", *(f"finetuning.{each}" for each in (*_SWEEPING, "dev")))
    features, sets = f"features-{model}", (LABELS, WIKIPEDIA)
    return [
        _step(features, "paper.probing:extract", (*sets, KB, *pretrained), ("probing.percents",), revision=2, **own),
        _step(f"probe-{model}", "paper.probing:probe", (features,), probing, arguments=(model,)),
        _step(f"finetune-{model}", "paper.finetuning:finetune", (*sets, *pretrained), tuning, revision=2, **own),
    ]


# fmt: off
_STEPS = (
    _step(LABELS, "labels:gather", settings=("labels.held_out",), external=("labelled_files", "wikipedia_labels")),
    _step(WIKIPEDIA, "wikipedia:resolve", external=("wikipedia_labels", "wikipedia_text")),
    _step(KB, "kb.step:label", ("normalise",), tuple(f"kb_labels.{each}" for each in _MEASURING), revision=2),
    _encoding(FEATURES, LABELS, "shipped_head"),
    _encoding(KB_FEATURES, KB),
    _encoding(WIKIPEDIA_FEATURES, WIKIPEDIA, splits=("train", "dev")),
    _encoding(TEST_FEATURES, WIKIPEDIA, "test_files", splits=("test",)),
    _step(TRAIN, "train:train", (FEATURES, WIKIPEDIA_FEATURES, KB_FEATURES), ("correlation", "seed"), revision=2,
          external=("shipped_head",), resumes=True),
    _step(SLOPE, "kb.slope:fit_slope", (KB_FEATURES,)),
    _step(EVALUATE, "evaluate:evaluate", (LABELS, FEATURES, WIKIPEDIA_FEATURES, KB_FEATURES, TEST_FEATURES, TRAIN),
          revision=2, external=("shipped_head", "wikipedia_labels")),
    _step(TEXT, "pretraining.text:gather", (LABELS,), ("pretraining.sentences",),
          revision=2, external=("pretraining_text", "wikipedia_labels")),
    _step("pretrain-gemm", "pretraining.gemm:pretrain", (TEXT,), ("gemm", "seed"), external=("roberta_base",),
          revision=2, **_TRAINS),
    _step("pretrain-genbert", "pretraining.genbert:pretrain", (TEXT,), ("genbert", "seed"), external=("bert_base",),
          **_TRAINS),
    *(step for model in MODELS for step in _experiments(model)),
    _step(UNSUPERVISED, "paper.unsupervised:probe", (LABELS, WIKIPEDIA, "pretrain-gemm"),
          ("unsupervised.values", "unsupervised.sentences")),
    _step(REPORT, "paper.report:report", (LABELS, WIKIPEDIA, *SWEEPS, UNSUPERVISED)),
)
# fmt: on

STEPS = {step.name: step for step in _STEPS}


def compared(settings: Settings) -> set[str]:
    """Those of the paper's models that some experiment uses."""
    return {*settings.probing.models, *settings.finetuning.models, *["gemm"] * settings.unsupervised.enabled}


def _uses(*models: str) -> Callable[[Settings], bool]:
    return lambda settings: bool(compared(settings) & set(models))


def _listed(model: str, section: str, *steps: str) -> Condition:
    return Condition(steps, lambda s: model in getattr(s, section).models, f"{section}.models lacks {model}")


CONDITIONS = [
    Condition((WIKIPEDIA, WIKIPEDIA_FEATURES), lambda s: bool(s.labels.wikipedia), "labels.wikipedia is empty"),
    Condition((TEST_FEATURES,), lambda s: bool(s.labels.wikipedia or s.labels.tests), "it has no test set"),
    Condition((KB, KB_FEATURES, SLOPE), lambda s: s.kb_labels.source != "none", "kb_labels.source is none"),
    Condition((UNSUPERVISED,), lambda s: s.unsupervised.enabled, "unsupervised.enabled is false"),
    Condition((REPORT,), _uses(*MODELS), "it has no experiment, as the preset correlation-reduced has"),
    Condition((TEXT,), _uses(*PRETRAINED), "no experiment uses gemm or genbert"),
    *(Condition((step,), _uses(model), f"no experiment uses {model}") for model, step in PRETRAINED.items()),
    *(_listed(model, "probing", f"features-{model}", f"probe-{model}") for model in MODELS),
    *(_listed(model, "finetuning", f"finetune-{model}") for model in MODELS),
]


def rewired(settings: Settings) -> dict[str, Step]:
    """The store's KB is taken as it is, so that its dump need not be at hand."""
    steps = {}
    if settings.kb_labels.source == "store":
        steps[KB] = replace(STEPS[KB], needs=(), external=("stored_kb",))
    if not settings.kb_labels.train:
        steps[TRAIN] = replace(STEPS[TRAIN], needs=(FEATURES, WIKIPEDIA_FEATURES))
    return steps
