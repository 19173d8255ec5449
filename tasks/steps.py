"""The pipeline as data: each step, what it reads, and which settings decide its result."""

from dataclasses import dataclass
from typing import Literal

from numkb.errors import NumkbError, suggest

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
    """Whether finished shards are kept after a failure."""


_RETRIEVAL = ("normalise", "graph", "questions", "embed-schema", "embed-questions")
_EXAMPLES = ("normalise", "questions", "embed-schema", "embed-questions", "subgraphs")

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
    Step("pretrain-gnn", "pretrain", "training.pretrain:pretrain_gnn", ("number-graphs",),
         ("gnn", "seed"), outside=("encoder",)),
    Step("pretrain-transformer", "pretrain", "training.pretrain:pretrain_transformer",
         ("question-graphs", "embed-questions", "pretrain-gnn"), ("transformer", "seed"), outside=("encoder",)),
    Step("train-reasoner", "train", "training.train:train_reasoner", _EXAMPLES, ("reasoner", "seed")),
    Step("train-plugin", "train", "training.train:train_plugin",
         (*_EXAMPLES, "train-reasoner", "pretrain-gnn", "pretrain-transformer"), ("plugin", "seed"),
         outside=("encoder",)),
    Step("evaluate", "train", "evaluate:evaluate", (*_EXAMPLES, "train-reasoner", "train-plugin"),
         outside=("encoder",)),
)
# fmt: on

STEPS = {step.name: step for step in _STEPS}
"""Every step, after all that it needs."""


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

    @classmethod
    def of(cls, until: str | None = None, only: str | None = None, start: str | None = None) -> "Selection":
        if only and (until or start):
            raise NumkbError("--only names one step, so it cannot be combined with --until or --from.")
        last = only or until
        covered = upstream(last) if last else set(STEPS)
        forced = {only} if only else downstream(start) & covered if start else set()
        if start and not forced:
            raise NumkbError(f"--until {until} does not depend on --from {start}, so there is nothing between them.")
        return cls(tuple(name for name in STEPS if name in covered), frozenset(forced), only)
