"""The settings of `numkb correlate run`. They are sections of `Settings`."""

# ruff: noqa: RUF012 (pydantic copies the defaults)

import sys
from typing import Annotated, Literal, get_args

from pydantic import Field, model_validator

from numkb.config.section import LARGEST, MOST_MADE, Section, Separated, Training

ModelName = Literal["genbert", "gemm", "roberta", "bart"]
MODELS: tuple[ModelName, ...] = get_args(ModelName)
Percents = Annotated[list[Annotated[int, Field(ge=1, le=100)]], Field(min_length=1), Separated]


class LabelSettings(Section):
    files: list[str] = []
    """Labelled sentences to learn from: JSON Lines, CSV or TSV, with `text` and `label`."""
    starter: bool = True
    """Also learn from the model-written starter set, or start from the shipped head, which has."""
    held_out: float = Field(default=0.1, gt=0, lt=1)
    """The share of those sentences that is split evenly into dev and test. The paper has 0.9."""
    wikipedia: str | None = None
    """The folder of Wikipedia sentences that holds the text of the labelled sets, to train and score on."""
    tests: list[str] = []
    """Labelled files that are only scored."""


class KbLabelSettings(Section):
    source: Literal["store", "dump", "none"] = "store"
    """The KB to measure: that of the store's last run, `pull.dumps`, or none. An empty store means `dump`."""
    train: bool = False
    """Whether the default model also learns from the KB's sentences."""
    least_entities: int = Field(default=50, ge=3)
    """Entities of one type that must hold both attributes of a pair."""
    correlated: float = Field(default=0.35, gt=0, le=1)
    """A rank correlation at least so far from zero is positive or negative."""
    uncorrelated: float = Field(default=0.15, ge=0, lt=1)
    """One at most so far from zero is neutral. Pairs between the two get no label."""
    pairs: int = Field(default=150, ge=1)
    """The most pairs to write about, as evenly spread over the labels as the KB allows."""
    sentences: int = Field(default=2, ge=1)
    """Sentences for each pair, each about another entity."""

    @model_validator(mode="after")
    def _apart(self) -> "KbLabelSettings":
        if self.uncorrelated >= self.correlated:
            raise ValueError("uncorrelated must be less than correlated")
        return self


class BaseSettings(Section):
    default: str = "cross-encoder/nli-deberta-v3-large"
    """The default model's frozen encoder. Each of these is a name on the Hugging Face Hub, or a folder."""
    roberta: str = "FacebookAI/roberta-base"
    """RoBERTa, which GeMM also starts from."""
    bert: str = "google-bert/bert-base-uncased"
    """What GenBERT starts from. It must be a BERT."""
    bart: str = "facebook/bart-large"
    """BART. Where the default cannot be had, facebook/bart-large-mnli stands in, and is named as such."""


class Tuning(Training):
    """The training of a whole language model."""

    epochs: int = Field(default=1, ge=1)
    """The most passes over the training set."""
    learning_rate: float = Field(default=1e-4, gt=0, le=LARGEST)
    """AdamW's highest rate. It falls to zero over the epochs."""


class CorrelationSettings(Training):
    epochs: int = Field(default=4, ge=1)
    """The most passes over the training set."""
    batch_size: int = Field(default=32, ge=1)
    """Examples in one update."""
    learning_rate: float = Field(default=1e-3, gt=0, le=LARGEST)
    """Adam's highest rate. It falls to zero over the epochs."""
    attending: int = Field(default=4, ge=0, le=100)
    """Members of the head that have a transformer layer. With none, it is linear."""
    penalty: float = Field(default=300.0, ge=0, le=LARGEST)
    """What the linear member's squared weights cost, against the summed loss of the sentences."""
    plain_weight: float = Field(default=0.1, gt=0, le=LARGEST)
    """What a sentence of the plain starter set or of the KB counts, against any other."""
    lowest: float = Field(default=0.58, gt=0, le=1)
    """The lowest layer that is read, as a share of the encoder's depth."""
    highest: float = Field(default=0.75, gt=0, le=1)
    """The highest layer that is read. Those above it are not run."""

    @model_validator(mode="after")
    def _in_order(self) -> "CorrelationSettings":
        if self.lowest > self.highest:
            raise ValueError("lowest must not be above highest")
        return self


class PretrainingSettings(Section):
    text: list[str] = []
    """Plain text, WikiConvert's files or Wikipedia dumps for GeMM and GenBERT. Empty means `labels.wikipedia`."""
    sentences: int = Field(default=20_000, ge=10)
    """The most sentences with a measurement to keep."""


class GemmSettings(Tuning):
    learning_rate: float = Field(default=4e-5, gt=0, le=LARGEST)
    """AdamW's highest rate for the language model. It falls to zero over the epochs."""
    train: int = Field(default=3200, ge=1, le=sys.maxsize)
    """The most masked measurements to train on. GeMM's authors have 739,583."""
    dev: int = Field(default=400, ge=1, le=sys.maxsize)
    """The most masked measurements to select on."""
    max_tokens: int = Field(default=48, ge=8)
    """Longer sentences are skipped. GeMM's authors have 128."""


class GenbertSettings(Tuning):
    learning_rate: float = Field(default=6e-5, gt=0, le=LARGEST)
    """AdamW's highest rate. It falls to zero over the epochs."""
    numeric: int = Field(default=360, ge=1, le=MOST_MADE)
    """Generated sums and comparisons in an epoch. GenBERT's authors have a million."""
    textual: int = Field(default=120, ge=0, le=MOST_MADE)
    """Generated questions about passages in an epoch. GenBERT's authors have some 2.5 million."""
    masked: int = Field(default=120, ge=0, le=MOST_MADE)
    """Sentences for the masked language model in an epoch."""
    dev: int = Field(default=60, ge=2, le=MOST_MADE)
    """Generated examples to select on."""


class ProbingSettings(Training):
    epochs: int = Field(default=30, ge=1)
    """The most passes over the training set."""
    learning_rate: float = Field(default=1e-3, gt=0, le=LARGEST)
    """AdamW's highest rate. It falls to zero over the epochs. The paper has 0.00001."""
    models: Annotated[list[ModelName], Separated] = []
    """Those of genbert, gemm, roberta and bart on whose frozen features a linear classifier is trained."""
    percents: Percents = list(range(1, 11))
    """The sizes of the training sets, in % of the labelled sentences."""
    seeds: int = Field(default=5, ge=1, le=MOST_MADE)
    """Trainings of each size."""


class FinetuningSettings(ProbingSettings):
    epochs: int = Field(default=10, ge=1)
    """The most passes over the training set."""
    learning_rate: float = Field(default=1e-5, gt=0, le=LARGEST)
    """AdamW's highest rate for the language model, as in the paper. It falls to zero over the epochs."""
    models: Annotated[list[ModelName], Separated] = []
    """Those of genbert, gemm, roberta and bart that are trained whole."""
    dev: int | None = Field(default=None, ge=1)
    """The most dev sentences on which the epoch is chosen. Empty means all."""


class UnsupervisedSettings(Section):
    enabled: bool = False
    """Whether to probe GeMM with no labels, as in section 3.2 of the paper."""
    values: int = Field(default=5, ge=3, le=MOST_MADE)
    """N: the values from half to twice the second number at which the first is predicted."""
    sentences: int | None = Field(default=None, ge=1)
    """The most dev sentences, and the most test sentences, to probe. Empty means all."""
