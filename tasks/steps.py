"""The pipeline as data: each step, what it reads, and which settings decide its result."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, Literal

from numkb.errors import NumkbError, suggest
from numkb.storage.manifest import Report
from numkb.tasks.context import Context
from numkb.tasks.settings import Settings

FlowName = Literal["prepare", "pretrain", "train"]


@dataclass(frozen=True)
class Step:
    name: str
    flow: FlowName
    function: str
    """`module:function` under `numkb.tasks`. It is imported only when the step has work to do."""
    needs: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    """Sections or single settings that affect the result."""
    outside: tuple[str, ...] = ()
    """What it reads from outside the store: keys of `tasks.outside.RESOLVERS`."""
    revision: int = 1
    """Raise this when a change to the code changes the result."""
    resumes: bool = False
    """Whether finished shards and checkpoints are kept after a failure."""
    trains: bool = False
    """Whether it runs in as many processes as `runtime.processes` says."""
    loops: bool = False
    """Whether it spends long in Python. Beside other steps it then gets a process, since threads would wait for it."""

    def __call__(self, context: Context) -> Report:
        module, function = self.function.split(":")
        report: Report = getattr(import_module(f"numkb.tasks.{module}"), function)(context)
        return report


_RETRIEVAL = ("normalise", "graph", "questions", "embed-schema", "embed-questions")
_EXAMPLES = ("normalise", "questions", "embed-schema", "embed-questions", "subgraphs")
_PLANNING = ("normalise", "graph", "embed-schema", "names", "atlas", "compose")
PLANNER = ("names", "atlas", "compose", "pretrain-planner", "train-planner")
_GNN, _TRANSFORMER = ("number-graphs", "pretrain-gnn"), ("question-graphs", "pretrain-transformer")
_TRAINS: dict[str, Any] = {"outside": ("encoder",), "resumes": True, "trains": True}

# fmt: off
_STEPS = (
    Step("pull", "prepare", "pull.step:pull", outside=("dumps",)),
    Step("parse", "prepare", "parse.step:parse", ("pull",), ("parse",), resumes=True),
    Step("normalise", "prepare", "normalise.step:normalise", ("parse",),
         ("normalise.several", "normalise.shard_triples", "normalise.hash_seed"),
         outside=("profile",), resumes=True),
    Step("graph", "prepare", "graph.step:build_graph", ("normalise",), resumes=True),
    Step("questions", "prepare", "questions.step:questions", ("normalise", "graph"),
         ("questions.generated", "questions.unknown_topics", "questions.seed"), outside=("question_files",)),
    Step("embed-schema", "prepare", "embed.step:embed_schema", ("normalise",), outside=("encoder",)),
    Step("embed-questions", "prepare", "embed.step:embed_questions", ("questions",), outside=("encoder",)),
    Step("number-graphs", "prepare", "number_graphs:number_graphs", ("normalise",), ("number_graphs",)),
    Step("question-graphs", "prepare", "question_graphs:question_graphs", _RETRIEVAL, ("question_graphs",)),
    Step("subgraphs", "prepare", "subgraphs.step:subgraphs", _RETRIEVAL, ("subgraphs",),
         outside=("ready_subgraphs",)),
    Step("names", "prepare", "linking.step:index_names", ("normalise", "graph"), resumes=True),
    Step("atlas", "prepare", "programs.atlas_step:build_atlas", ("normalise", "graph")),
    Step("compose", "prepare", "composing.step:compose", ("normalise", "graph", "atlas"), ("compose",),
         loops=True),
    Step("pretrain-gnn", "pretrain", "training.gnn:pretrain_gnn", ("number-graphs",), ("gnn", "seed"), **_TRAINS),
    Step("pretrain-transformer", "pretrain", "training.transformer:pretrain_transformer",
         ("question-graphs", "embed-questions", "pretrain-gnn"), ("transformer", "seed"), **_TRAINS),
    Step("pretrain-complex", "pretrain", "training.complex:pretrain_complex", ("normalise", "graph"),
         ("complex", "seed"), resumes=True, trains=True),
    Step("pretrain-planner", "pretrain", "planning.pretrain:pretrain_planner", _PLANNING, ("planner", "seed"),
         outside=("encoder",), resumes=True, loops=True),
    Step("train-reasoner", "train", "training.train:train_reasoner", (*_EXAMPLES, "pretrain-complex"),
         ("reasoner", "seed"), **_TRAINS),
    Step("train-plugin", "train", "training.train:train_plugin",
         (*_EXAMPLES, "graph", "pretrain-complex", "train-reasoner", "pretrain-gnn", "pretrain-transformer"),
         ("plugin", "gnn", "transformer", "seed"), **_TRAINS),
    Step("train-planner", "train", "planning.tune:train_planner", (*_PLANNING, "questions", "pretrain-planner"),
         ("tuning", "planner.batch_size", "seed"), outside=("encoder",)),
    Step("evaluate", "train", "evaluate:evaluate",
         (*_EXAMPLES, "graph", "pretrain-complex", "train-reasoner", "train-plugin", "names", "atlas", "compose",
          "train-planner"), revision=2, outside=("encoder",)),
)
# fmt: on

STEPS = {step.name: step for step in _STEPS}
"""Every step, after all that it needs."""

_OPTIONAL: list[tuple[tuple[str, ...], Callable[[Settings], bool], str]] = [
    (("pretrain-complex",), lambda settings: settings.reasoner.name == "embedkgqa", "reasoner.name is not embedkgqa"),
    ((*_GNN, *_TRANSFORMER, "train-plugin"), lambda settings: settings.plugin.enabled, "plugin.enabled is false"),
    ((*_GNN, *_TRANSFORMER), lambda settings: settings.plugin.pretrained, "plugin.pretrained is false"),
    (PLANNER, lambda settings: settings.plans, "the planner is off (planner.enabled)"),
    (_TRANSFORMER, lambda settings: settings.plugin.transformer, "plugin.transformer is false"),
]
"""Steps, when they are called for, and why they are not."""


def _left_out(settings: Settings) -> dict[str, str]:
    return {name: why for names, wanted, why in reversed(_OPTIONAL) if not wanted(settings) for name in names}


def steps_under(settings: Settings) -> dict[str, Step]:
    """The steps that these settings call for, each needing only others among them."""
    out = _left_out(settings)
    return {
        name: replace(step, needs=tuple(need for need in step.needs if need not in out))
        for name, step in STEPS.items()
        if name not in out
    }


def step_named(name: str) -> Step:
    if name not in STEPS:
        raise NumkbError(f"There is no step {name!r}. {suggest(name, STEPS)}")
    return STEPS[name]


def upstream(name: str) -> set[str]:
    """A step and all that it depends on."""
    return {name}.union(*(upstream(need) for need in step_named(name).needs))


def downstream(name: str) -> set[str]:
    """A step and all that depends on it."""
    return {other for other in STEPS if step_named(name).name in upstream(other)}


@dataclass(frozen=True)
class Selection:
    """The steps that a run covers, and those among them that it reruns even if they are up to date."""

    steps: tuple[str, ...]
    forced: frozenset[str]
    only: str | None = None
    named: tuple[str, ...] = ()
    """The steps that the user spoke of."""

    @classmethod
    def of(cls, until: str | None = None, only: str | None = None, start: str | None = None) -> "Selection":
        if only and (until or start):
            raise NumkbError("--only names one step, so it cannot be combined with --until or --from.")
        last = only or until
        covered = upstream(last) if last else set(STEPS)
        forced = {only} if only else downstream(start) & covered if start else set()
        if start and not forced:
            raise NumkbError(f"--until {until} does not depend on --from {start}, so there is nothing between them.")
        named = tuple(filter(None, (until, only, start)))
        return cls(tuple(name for name in STEPS if name in covered), frozenset(forced), only, named)

    def under(self, settings: Settings) -> "Selection":
        """Without the steps that these settings do not call for."""
        out = _left_out(settings)
        for name in self.named:
            if name in out:
                raise NumkbError(f"This run has no step {name}, because {out[name]}.")
        return replace(self, steps=tuple(name for name in self.steps if name not in out))
