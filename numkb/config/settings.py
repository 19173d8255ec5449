"""The one settings model behind the YAML file, `--set` and the flows' parameters."""

# ruff: noqa: RUF012 (pydantic copies the defaults)

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from numkb.config import correlation as correlating
from numkb.config.base_model import BaseModelSettings, BaseTrainingSettings
from numkb.config.secrets import Address
from numkb.config.section import LARGEST, LAST_SEED, MOST_MADE, WIDEST, Section, Separated, Training


class PullSettings(Section):
    dumps: list[Address] = ["geonames"]
    """Files, folders, URLs, or the named sources geonames, freebase, dbpedia, wikidata, geoquery and freebase-small."""
    subgraphs: str | None = None
    """Ready-made subgraphs in NSM's, GraftNet's or RoG's layout. They stand in for the dumps and the questions."""
    checksums: dict[Address, str] = {}
    """File name or URL to `sha256:HEX` or `sha1:HEX`. An empty text waives a named source's own checksum."""
    mirror: Address | list[Address] | None = None
    """A URL or folder, or a list of them, that holds the files to download under their own names."""
    databus: Address = "https://databus.dbpedia.org"
    """The Databus that serves `dbpedia`."""
    dbpedia_version: str = "latest"
    """A Databus version such as 2022.12.01, or `latest`."""
    dbpedia_language: str = "en"
    """The language edition of `dbpedia`."""
    retries: int = Field(default=6, ge=0)
    """Failures in a row, with no byte gained, after which a download is given up."""
    backoff: float = Field(default=1.0, ge=0)
    """Seconds before the first retry. Each further one waits twice as long."""
    timeout: float = Field(default=60.0, gt=0, le=9e9)
    """Seconds of silence after which a reply counts as stalled."""


class ParseSettings(Section):
    strict: bool = False
    """Accept only what the W3C grammars allow, and stop at the first bad line."""
    max_rejected_share: float = Field(default=0.1, ge=0, le=1)
    """The step fails if a larger share of any file's statements is rejected."""
    tolerated_lines: int = Field(default=10, ge=0)
    """So many bad lines never fail a file that also has good ones."""
    shard_bytes: int = Field(default=1 << 24, ge=256, le=1 << 28)
    """Uncompressed bytes of a dump in one shard."""


class NormaliseSettings(Section):
    profile: str = "auto"
    """auto, generic, freebase, dbpedia, wikidata, or a YAML file that extends one of them."""
    languages: Annotated[list[str], Separated] = []
    """Languages of names and aliases, best first. Empty means the profile's."""
    names: list[str] = []
    """Predicates that name an entity, before the profile's."""
    keep: list[str] = []
    """Predicates to keep as plain facts, whatever the profile says of them."""
    numeric: list[str] = []
    """Predicates to read as numbers, whatever they look like."""
    text: list[str] = []
    """Predicates never to read as numbers."""
    units: dict[str, str] = {}
    """A predicate, or an unknown unit, to its unit in pint's spelling, or to `code`, `day/month` or `month/day`."""
    several: Literal["median", "largest", "smallest"] = "median"
    """Which of an entity's undated values of one attribute counts."""
    shard_triples: int = Field(default=1_000_000, ge=10)
    """Triples that a worker holds at once."""
    hash_seed: int = Field(default=0, ge=0, lt=1 << 32)
    """Seeds the 64-bit hash that orders entities. Change it only if `normalise` reports a collision."""


class QuestionSettings(Section):
    path: Address | None = None
    """A folder of train, dev and test files, one question file, a URL, webqsp, cwq, geoquery or freebase-small."""
    generated: int = Field(default=2400, ge=0, le=MOST_MADE)
    """Questions to generate from the KB. A small KB gives fewer."""
    unknown_topics: Literal["error", "keep"] = "error"
    """Refuse questions whose topic is not in the KB, or keep them and score them as wrong."""
    seed: int = Field(default=0, ge=0)
    """Seeds the generator."""
    ordinal_labels: int | None = Field(default=None, ge=0)
    """Train the paper's models on at most so many given ordinal questions. Generated ones then only pretrain."""


class EncoderSettings(Section):
    name: str = "sentence-transformers/all-distilroberta-v1"
    """A model on the Hugging Face Hub, or a folder that holds one."""
    fallback: str | None = "sentence-transformers/all-MiniLM-L12-v2"
    """Stands in, with a warning, where the default `name` cannot be had, as behind a mirror that lacks it."""
    revision: str | None = None
    """A branch, tag or commit. Empty means the copy already downloaded, or else the newest."""
    pooling: Literal["mean", "first"] = "mean"
    """The mean of the tokens, or the first token less its mean over common phrases (for roberta-base)."""


class SubgraphSettings(Section):
    nodes: int = Field(default=200, ge=8, le=100_000)
    """The most entities in one subgraph."""
    hops: int = Field(default=2, ge=1, le=4)
    """How far from the topic to look. Leaving a mediator is free."""
    restart: float = Field(default=0.8, gt=0, lt=1)
    """The restart probability of personalised PageRank."""
    attributes: int = Field(default=5, ge=1, le=50)
    """K: how many attributes each question keeps."""


class NumberGraphSettings(Section):
    train: int = Field(default=10_000, ge=1, le=MOST_MADE)
    """Graphs to train on."""
    dev: int = Field(default=3000, ge=1, le=MOST_MADE)
    """Graphs to select on."""
    test: int = Field(default=4000, ge=1, le=MOST_MADE)
    """Graphs to report on."""
    max_size: int = Field(default=150, ge=3, le=(1 << 64) - 2)
    """The most values in one graph."""
    seed: int = Field(default=0, ge=0)
    """Seeds the sampling."""


class QuestionGraphSettings(NumberGraphSettings):
    train: int = Field(default=1000, ge=1, le=MOST_MADE)
    """The most graphs to train on."""
    dev: int = Field(default=120, ge=1, le=MOST_MADE)
    """The most graphs to select on."""
    test: int = Field(default=160, ge=1, le=MOST_MADE)
    """The most graphs to report on."""


class GnnSettings(Training):
    epochs: int = Field(default=3, ge=1)
    """The most passes over the training set."""
    batch_size: int = Field(default=64, ge=1)
    """Graphs in one update."""
    dim: int = Field(default=50, ge=2, le=WIDEST)
    """The width of a number's embedding."""
    layers: int = Field(default=2, ge=1, le=WIDEST)
    """L: rounds of message passing."""
    edges: Annotated[list[Literal["greater", "equal", "less"]], Separated] = Field(
        default=["greater", "less"], min_length=1
    )
    """Which values a value hears from. The paper has `greater` alone."""
    position: bool = True
    """Also tell each value the share of values that are greater, and train neighbours to stay in order."""
    margin: float = Field(default=0.5, gt=0, le=LARGEST)
    """The margin of the triplet loss."""
    digits: int = Field(default=2, ge=1, le=17)
    """Significant digits of a number that the encoder reads. Edges always use the exact value."""


class TransformerSettings(Training):
    layers: int = Field(default=2, ge=1, le=WIDEST)
    """Transformer layers."""
    heads: int = Field(default=5, ge=1)
    """Attention heads. They must divide `gnn.dim`."""


class ComplexSettings(Training):
    epochs: int = Field(default=5, ge=1)
    """The most passes over the KB's facts, in both directions. A small KB gets more: see `least_updates`."""
    batch_size: int = Field(default=2048, ge=1, le=MOST_MADE)
    """Facts in one update."""
    learning_rate: float = Field(default=0.03, gt=0, le=LARGEST)
    """Adam's highest rate. It falls to zero over the epochs."""
    least_updates: int = Field(default=60, ge=1, le=MOST_MADE)
    """An epoch repeats the facts until it has so many updates."""
    dim: int = Field(default=64, ge=1, le=WIDEST)
    """Complex dimensions. The paper has 200."""
    rivals: int = Field(default=256, ge=1, le=MOST_MADE)
    """Random entities that each true tail must beat."""


class ReasonerSettings(Training):
    epochs: int = Field(default=10, ge=1)
    """The most passes over the training set."""
    name: Literal["graftnet", "embedkgqa", "nsm", "rearev", "linear"] = "nsm"
    """The basic reasoner. `linear` is a baseline that follows one relation."""
    entities: Literal["relations", "names"] = "relations"
    """What an entity's first state is made from, besides its types. EmbedKGQA always takes ComplEx's vectors."""
    dim: int = Field(default=64, ge=2, le=WIDEST)
    """The width of an entity's embedding."""
    steps: int = Field(default=3, ge=1, le=WIDEST)
    """NSM's steps, GRAFT-Net's layers, or ReaRev's layers in each stage."""
    stages: int = Field(default=2, ge=1, le=WIDEST)
    """ReaRev's stages."""
    instructions: int = Field(default=2, ge=1, le=WIDEST)
    """ReaRev's instructions."""
    dropout: float = Field(default=0.2, ge=0, lt=1)
    """Dropout on the question's token vectors."""
    both_directions: bool = True
    """Also follow edges from tail to head."""


class PluginSettings(Training):
    epochs: int = Field(default=10, ge=1)
    """The most passes over the training set."""
    enabled: bool = True
    """Without the plug-in, a run trains and scores the reasoner alone."""
    transformer: bool = True
    """Attach NumTransformer after NumGNN."""
    pretrained: bool = True
    """Attach the modules pretrained and frozen, or else train them from nothing, on the answers."""
    compare: Literal["candidates", "hops", "all"] = "hops"
    """Rank a value among the likely answers, among the believed entities after each hop, or as the paper does."""


class ComposeSettings(Section):
    enabled: bool | None = None
    """Whether the planner is scored on composed questions too. Empty means if one of their settings is changed."""
    train: int = Field(default=30_000, ge=100)
    """Questions of all kinds that the planner may be tuned on. A small KB gives fewer."""
    dev: int = Field(default=30, ge=0)
    """Dev questions of each kind, on which models are compared."""
    test: int = Field(default=100, ge=0)
    """Questions of each kind to report on."""
    seed: int = Field(default=0, ge=0)
    """Seeds the composing."""


class PlannerSettings(Training):
    enabled: bool | None = None
    """Without the planner, the paper's models answer. Empty means on, except with no plug-in or with subgraphs."""
    epochs: int = Field(default=4, ge=1)
    """No effect: the planner comes trained."""
    patience: int = Field(default=10, ge=1)
    """No effect."""
    batch_size: int = Field(default=48, ge=1)
    """No effect."""
    learning_rate: float = Field(default=3e-3, gt=0, le=LARGEST)
    """No effect."""
    dim: int = Field(default=128, ge=2, le=WIDEST, multiple_of=2)
    """No effect."""
    dropout: float = Field(default=0.1, ge=0, lt=1)
    """No effect."""


class TuningSettings(Section):
    rounds: int = Field(default=1, ge=0)
    """Times that queries are sought for the given questions, and then imitated. With 0, the planner is not tuned."""
    epochs: int = Field(default=4, ge=1)
    """Passes over those queries in a round. A few questions get more."""
    beam: int = Field(default=16, ge=1)
    """Queries that the search for a given question's answer keeps alive."""
    learning_rate: float = Field(default=4e-4, gt=0, le=LARGEST)
    """Adam's highest rate. It falls to zero in each round, and is less for fewer than 64 questions."""
    composed: int = Field(default=0, ge=0)
    """Composed questions to tune on too."""


_FIRST_TUNING = {"rounds": 3, "epochs": 3, "learning_rate": 1e-3}


class RuntimeSettings(Section):
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    """Where to train and encode. `auto` tries CUDA, then MPS, then the CPU."""
    processes: int = Field(default=1, ge=1, le=1024)
    """Processes that share each training batch, each on a GPU of its own if the device is CUDA."""
    mixed_precision: bool | None = None
    """Train in 16 bits where that is safe. Empty means on CUDA only."""
    checkpoint_seconds: float = Field(default=60.0, ge=0)
    """Time between the checkpoints from which a killed training resumes."""
    workers: int | None = Field(default=None, ge=1)
    """Shards in progress at once on this machine. Empty means one per core, up to eight."""
    dask: str | None = None
    """A Dask scheduler's address. Its workers take the shards, and must see the store at the same path."""


class Settings(Section):
    """Every setting of a run. `docs/settings.md` lists them."""

    seed: int = Field(default=0, ge=0, le=LAST_SEED)
    """Seeds the training of every model."""
    pull: PullSettings = PullSettings()
    parse: ParseSettings = ParseSettings()
    normalise: NormaliseSettings = NormaliseSettings()
    questions: QuestionSettings = QuestionSettings()
    encoder: EncoderSettings = EncoderSettings()
    subgraphs: SubgraphSettings = SubgraphSettings()
    number_graphs: NumberGraphSettings = NumberGraphSettings()
    question_graphs: QuestionGraphSettings = QuestionGraphSettings()
    gnn: GnnSettings = GnnSettings()
    transformer: TransformerSettings = TransformerSettings()
    complex: ComplexSettings = ComplexSettings()
    reasoner: ReasonerSettings = ReasonerSettings()
    plugin: PluginSettings = PluginSettings()
    base_model: BaseModelSettings = BaseModelSettings()
    base_training: BaseTrainingSettings = BaseTrainingSettings()
    compose: ComposeSettings = ComposeSettings()
    planner: PlannerSettings = PlannerSettings()
    tuning: TuningSettings = TuningSettings()
    labels: correlating.LabelSettings = correlating.LabelSettings()
    kb_labels: correlating.KbLabelSettings = correlating.KbLabelSettings()
    bases: correlating.BaseSettings = correlating.BaseSettings()
    correlation: correlating.CorrelationSettings = correlating.CorrelationSettings()
    pretraining: correlating.PretrainingSettings = correlating.PretrainingSettings()
    gemm: correlating.GemmSettings = correlating.GemmSettings()
    genbert: correlating.GenbertSettings = correlating.GenbertSettings()
    probing: correlating.ProbingSettings = correlating.ProbingSettings()
    finetuning: correlating.FinetuningSettings = correlating.FinetuningSettings()
    unsupervised: correlating.UnsupervisedSettings = correlating.UnsupervisedSettings()
    runtime: RuntimeSettings = RuntimeSettings()

    @property
    def plans(self) -> bool:
        """Whether a run has the planner's steps."""
        usual = self.plugin.enabled and not self.pull.subgraphs
        return usual if self.planner.enabled is None else self.planner.enabled

    @property
    def composes(self) -> bool:
        """Whether a run with the planner has composed questions."""
        usual = self.compose != ComposeSettings() or self.tuning.composed > 0
        return usual if self.compose.enabled is None else self.compose.enabled

    @classmethod
    def of_run(cls, recorded: Mapping[str, Any]) -> "Settings":
        """A run of the first release composed questions, and its defaults for tuning were another planner's."""
        values = {**recorded, "base_model": {"path": recorded.get("base_model", {}).get("path")}}
        if "base_model" not in recorded:
            values["compose"] = {"enabled": True, **recorded.get("compose", {})}
            values["tuning"] = dict(recorded.get("tuning", {}).items() - _FIRST_TUNING.items())
        return cls.model_validate(values)

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """A copy with other values for some settings, named like `plugin.epochs`."""
        values = self.model_dump()
        for name, value in changes.items():
            section, _, setting = name.rpartition(".")
            (values[section] if section else values)[setting] = value
        return Settings.model_validate(values)

    @model_validator(mode="after")
    def _consistent(self) -> "Settings":
        if self.gnn.dim % self.transformer.heads:
            raise ValueError(f"transformer.heads ({self.transformer.heads}) must divide gnn.dim ({self.gnn.dim})")
        if self.tuning.composed and not self.composes:
            raise ValueError("tuning.composed needs composed questions, but compose.enabled is false")
        for sweep in (self.probing, self.finetuning):
            if sweep.models and self.seed + sweep.seeds - 1 > LAST_SEED:
                raise ValueError(f"the {sweep.seeds} seeds that count up from seed must not pass {LAST_SEED}")
        pretrains = self.plugin.enabled and self.plugin.pretrained and self.plugin.transformer
        if pretrains and self.questions.ordinal_labels is not None and not self.questions.generated:
            raise ValueError("questions.ordinal_labels pretrains on generated questions, so raise questions.generated")
        if not self.pull.dumps:
            raise ValueError("pull.dumps names no dump")
        return self
