"""The pipeline as data: each step, what it reads, and which settings decide its result."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from numkb.config.settings import Settings
from numkb.engine.step import FlowName, Optional, Step
from numkb.errors import NumkbError, suggest
from numkb.tasks.correlate import dag as correlation

__all__ = [
    "ALL_STEPS",
    "PLANNER",
    "STEPS",
    "FlowName",
    "Selection",
    "Step",
    "downstream",
    "step_named",
    "steps_under",
    "upstream",
]

_RETRIEVAL = ("normalise", "graph", "questions", "embed-schema", "embed-questions")
_EXAMPLES = ("normalise", "questions", "embed-schema", "embed-questions", "subgraphs")
_PLANNING = ("normalise", "graph", "embed-schema", "names", "atlas", "compose")
PLANNER = ("names", "atlas", "compose", "pretrain-planner", "train-planner")
_GNN, _TRANSFORMER = ("number-graphs", "pretrain-gnn"), ("question-graphs", "pretrain-transformer")
_TRAINS: dict[str, Any] = {"external": ("encoder",), "resumes": True, "trains": True}

# fmt: off
_STEPS = (
    Step("pull", "prepare", "prepare.pull.step:pull", external=("dumps",)),
    Step("parse", "prepare", "prepare.parse.step:parse", ("pull",), ("parse",), resumes=True),
    Step("normalise", "prepare", "prepare.normalise.step:normalise", ("parse",),
         ("normalise.several", "normalise.shard_triples", "normalise.hash_seed"),
         revision=2, external=("profile",), resumes=True),
    Step("graph", "prepare", "prepare.graph:build_graph", ("normalise",), resumes=True),
    Step("questions", "prepare", "prepare.questions.step:questions", ("normalise", "graph"),
         ("questions.generated", "questions.unknown_topics", "questions.seed"), external=("question_files",)),
    Step("embed-schema", "prepare", "prepare.embed:embed_schema", ("normalise",), external=("encoder",)),
    Step("embed-questions", "prepare", "prepare.embed:embed_questions", ("questions",), external=("encoder",)),
    Step("number-graphs", "prepare", "prepare.number_graphs:number_graphs", ("normalise",), ("number_graphs",)),
    Step("question-graphs", "prepare", "prepare.question_graphs:question_graphs", _RETRIEVAL, ("question_graphs",)),
    Step("subgraphs", "prepare", "prepare.subgraphs:subgraphs", _RETRIEVAL, ("subgraphs",),
         external=("ready_subgraphs",)),
    Step("names", "prepare", "prepare.names:index_names", ("normalise", "graph"), resumes=True),
    Step("atlas", "prepare", "prepare.schema_index:build_schema_index", ("normalise", "graph")),
    Step("compose", "prepare", "prepare.compose.step:compose", ("normalise", "graph", "atlas"), ("compose",),
         loops=True),
    Step("pretrain-gnn", "pretrain", "pretrain.gnn:pretrain_gnn", ("number-graphs",), ("gnn", "seed"), **_TRAINS),
    Step("pretrain-transformer", "pretrain", "pretrain.transformer:pretrain_transformer",
         ("question-graphs", "embed-questions", "pretrain-gnn"), ("transformer", "seed"), **_TRAINS),
    Step("pretrain-complex", "pretrain", "pretrain.complex:pretrain_complex", ("normalise", "graph"),
         ("complex", "seed"), resumes=True, trains=True),
    Step("pretrain-planner", "pretrain", "pretrain.planner:pretrain_planner", _PLANNING, ("planner", "seed"),
         external=("encoder",), resumes=True, loops=True),
    Step("train-reasoner", "train", "train.reasoner:train_reasoner", (*_EXAMPLES, "pretrain-complex"),
         ("reasoner", "seed"), **_TRAINS),
    Step("train-plugin", "train", "train.reasoner:train_plugin",
         (*_EXAMPLES, "graph", "pretrain-complex", "train-reasoner", "pretrain-gnn", "pretrain-transformer"),
         ("plugin", "gnn", "transformer", "seed"), **_TRAINS),
    Step("train-planner", "train", "train.planner:train_planner", (*_PLANNING, "questions", "pretrain-planner"),
         ("tuning", "planner.batch_size", "seed"), external=("encoder",)),
    Step("evaluate", "train", "train.evaluate:evaluate",
         (*_EXAMPLES, "graph", "pretrain-complex", "train-reasoner", "train-plugin", "names", "atlas", "compose",
          "train-planner"), revision=2, external=("encoder",)),
)
# fmt: on

STEPS = {step.name: step for step in _STEPS}
"""Every step of the KB's pipeline, after all that it needs."""
ALL_STEPS = STEPS | correlation.STEPS
"""Those, and then the steps of `numkb correlate run`."""

_OPTIONAL: list[Optional] = [
    (("pretrain-complex",), lambda settings: settings.reasoner.name == "embedkgqa", "reasoner.name is not embedkgqa"),
    ((*_GNN, *_TRANSFORMER, "train-plugin"), lambda settings: settings.plugin.enabled, "plugin.enabled is false"),
    ((*_GNN, *_TRANSFORMER), lambda settings: settings.plugin.pretrained, "plugin.pretrained is false"),
    (PLANNER, lambda settings: settings.plans, "the planner is off (planner.enabled)"),
    (_TRANSFORMER, lambda settings: settings.plugin.transformer, "plugin.transformer is false"),
    *correlation.OPTIONAL,
]


def _left_out(settings: Settings) -> dict[str, str]:
    return {name: why for names, wanted, why in reversed(_OPTIONAL) if not wanted(settings) for name in names}


def steps_under(settings: Settings) -> dict[str, Step]:
    """The steps of both flows that these settings call for, each needing only others among them."""
    out = _left_out(settings)
    return {
        name: replace(step, needs=tuple(need for need in step.needs if need not in out))
        for name, step in (STEPS | correlation.wired(settings)).items()
        if name not in out
    }


def step_named(name: str) -> Step:
    if name not in ALL_STEPS:
        raise NumkbError(f"There is no step {name!r}. {suggest(name, ALL_STEPS)}")
    return ALL_STEPS[name]


def upstream(name: str) -> set[str]:
    """A step and all that it depends on."""
    return {name}.union(*(upstream(need) for need in step_named(name).needs))


def downstream(name: str) -> set[str]:
    """A step and all that depends on it."""
    return {other for other in ALL_STEPS if step_named(name).name in upstream(other)}


@dataclass(frozen=True)
class Selection:
    """The steps that a run covers, and those among them that it reruns even if they are up to date."""

    steps: tuple[str, ...]
    forced: frozenset[str]
    only: str | None = None
    named: tuple[str, ...] = ()
    """The steps that the user spoke of."""

    @classmethod
    def of(
        cls, until: str | None = None, only: str | None = None, start: str | None = None, among: Collection[str] = STEPS
    ) -> "Selection":
        named = tuple(filter(None, (until, only, start)))
        for step in map(step_named, named):
            if step.name not in among:
                command = "numkb correlate run" if step.flow == "correlate" else "numkb run"
                raise NumkbError(f"{step.name} is a step of `{command}`. Use that command.")
        if only and (until or start):
            raise NumkbError("--only names one step, so it cannot be combined with --until or --from.")
        last = only or until
        covered = upstream(last) if last else set(among)
        forced = {only} if only else downstream(start) & covered if start else set()
        if start and not forced:
            raise NumkbError(f"--until {until} does not depend on --from {start}, so there is nothing between them.")
        return cls(tuple(name for name in among if name in covered), frozenset(forced), only, named)

    def under(self, settings: Settings) -> "Selection":
        """Without the steps that these settings do not call for."""
        out = _left_out(settings)
        for name in self.named:
            if name in out:
                raise NumkbError(f"This run has no step {name}, because {out[name]}.")
        return replace(self, steps=tuple(name for name in self.steps if name not in out))
