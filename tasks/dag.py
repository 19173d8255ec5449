"""The one statement of the DAG: each step, what it reads, and which settings decide its result.

The flows, dry runs and the README's picture all follow from it.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from numkb.config.section import Training
from numkb.config.settings import Settings
from numkb.engine.dag import Condition, Dag, Selection
from numkb.engine.step import Step
from numkb.errors import NumkbError
from numkb.storage.store import Store
from numkb.tasks.correlate import dag as correlation

_RETRIEVAL = ("normalise", "graph", "questions", "embed-schema", "embed-questions")
_EXAMPLES = ("normalise", "questions", "embed-schema", "embed-questions", "subgraphs")
_KB = ("normalise", "graph", "index")
ON_REQUEST = ("names", "atlas", "compose")
"""A run of the first release always had these steps."""
PLANNER = (*ON_REQUEST, "pretrain-planner", "train-planner")
_GNN, _TRANSFORMER = ("number-graphs", "pretrain-gnn"), ("question-graphs", "pretrain-transformer")
_TRAINS: dict[str, Any] = {"external": ("encoder",), "resumes": True, "trains": True}

# fmt: off
_STEPS = (
    Step("pull", "prepare", "pull.step:pull", external=("dumps",)),
    Step("parse", "prepare", "parse.step:parse", ("pull",), ("parse",), revision=3, resumes=True,
         external=("table_profiles",), watches="pull.step:dump_stamps"),
    Step("normalise", "prepare", "normalise.step:normalise", ("parse",),
         ("normalise.several", "normalise.shard_triples", "normalise.hash_seed"),
         revision=3, external=("profile",), resumes=True),
    Step("graph", "prepare", "graph:build_graph", ("normalise",), resumes=True),
    Step("index", "prepare", "index.step:build_index", ("normalise", "graph"), revision=2, resumes=True),
    Step("questions", "prepare", "questions.step:questions", _KB,
         ("questions.generated", "questions.unknown_topics", "questions.seed"), revision=4,
         external=("question_files",)),
    Step("embed-schema", "prepare", "embed:embed_schema", ("normalise",), external=("encoder",)),
    Step("embed-questions", "prepare", "embed:embed_questions", ("questions",), external=("encoder",)),
    Step("number-graphs", "prepare", "number_graphs:number_graphs", ("normalise",), ("number_graphs",)),
    Step("question-graphs", "prepare", "question_graphs:question_graphs", _RETRIEVAL, ("question_graphs",),
         revision=2),
    Step("subgraphs", "prepare", "subgraphs:subgraphs", _RETRIEVAL, ("subgraphs",),
         external=("ready_subgraphs",)),
    Step("names", "prepare", "legacy.names:index_names", ("normalise", "graph"), resumes=True),
    Step("atlas", "prepare", "legacy.atlas:build_schema_index", ("normalise", "graph"), revision=2),
    Step("compose", "prepare", "questions.compose:compose", _KB,
         ("compose.train", "compose.dev", "compose.test", "compose.seed"), revision=3, loops=True),
    Step("pretrain-gnn", "pretrain", "gnn:pretrain_gnn", ("number-graphs",), ("gnn", "seed"), revision=2,
         **_TRAINS),
    Step("pretrain-transformer", "pretrain", "transformer:pretrain_transformer",
         ("question-graphs", "embed-questions", "pretrain-gnn"), ("transformer", "seed"), **_TRAINS),
    Step("pretrain-complex", "pretrain", "complex:pretrain_complex", ("normalise", "graph"),
         ("complex", "seed"), resumes=True, trains=True),
    Step("pretrain-planner", "pretrain", "planner:copy_base_model", _KB, revision=2,
         external=("base_model",)),
    Step("train-reasoner", "train", "reasoner:train_reasoner", (*_EXAMPLES, "pretrain-complex"),
         ("reasoner", "seed"), **_TRAINS),
    Step("train-plugin", "train", "reasoner:train_plugin",
         (*_EXAMPLES, "graph", "pretrain-complex", "train-reasoner", "pretrain-gnn", "pretrain-transformer"),
         ("plugin", "gnn", "transformer", "seed"), revision=2, **_TRAINS),
    Step("train-planner", "train", "planner:train_planner", (*_KB, "questions", "compose", "pretrain-planner"),
         ("tuning", "seed"), revision=6),
    Step("evaluate", "train", "evaluate:evaluate",
         (*_EXAMPLES, "graph", "pretrain-complex", "train-reasoner", "train-plugin", "compose", "train-planner"),
         revision=5, external=("encoder",)),
)
TRAIN_BASE = Step("train-base", "base_model", "step:train_base",
                  settings=(*(f"base_training.{name}" for name in (*Training.model_fields, "written")), "seed"),
                  external=("spider_files", "bert"), revision=2, resumes=True)
# fmt: on

STEPS = {step.name: step for step in _STEPS}
"""The steps of `numkb run`."""

_CONDITIONS = [
    Condition(("pretrain-complex",), lambda s: s.reasoner.name == "embedkgqa", "reasoner.name is not embedkgqa"),
    Condition((*_GNN, *_TRANSFORMER, "train-plugin"), lambda s: s.plugin.enabled, "plugin.enabled is false"),
    Condition((*_GNN, *_TRANSFORMER), lambda s: s.plugin.pretrained, "plugin.pretrained is false"),
    Condition(PLANNER, lambda s: s.plans, "the planner is off (planner.enabled)"),
    Condition(ON_REQUEST, lambda s: s.composes, "no questions are composed (compose.enabled)"),
    Condition(("index",), lambda s: s.plans or s.questions.generated > 0, "the planner is off (planner.enabled)"),
    Condition(_TRANSFORMER, lambda s: s.plugin.transformer, "plugin.transformer is false"),
]


def _needless(settings: Settings, store: Store, versions: Mapping[str, str]) -> dict[str, str]:
    """A KB whose entities do not link to each other, such as one table, gives the paper's models no question."""
    counts = store.get("questions", versions["questions"]).manifest.counts if "questions" in versions else {}
    if not counts or counts["generated"]:
        return {}
    if counts["given"]:
        teaches = max(counts["with a topic not in the KB"], counts["with no answer in the KB"]) < counts["given"]
        if teaches or not settings.plans:
            return {}
    if not settings.plans:
        raise NumkbError(
            "There is no question to train on: none is given, and none was generated. "
            "Give --questions, or set planner.enabled=true, since the planner needs none."
        )
    needed = DAG.upstream("train-planner", *ON_REQUEST, under=settings)
    return dict.fromkeys(set(STEPS) - needed, "no question is given with a topic, and none was generated")


def _rewired(settings: Settings) -> dict[str, Step]:
    steps = [] if settings.questions.generated else [_not_reading("questions", "index")]
    if not settings.tuning.composed:
        steps.append(_not_reading("train-planner", "compose"))
    if settings.plugin.compare == "hops":
        steps.append(_also_reading("pretrain-transformer", "plugin.compare", "embed-schema"))
    if settings.questions.ordinal_labels is not None:
        limited = ("question-graphs", "train-reasoner", "train-plugin")
        steps += [_also_reading(name, "questions.ordinal_labels") for name in limited]
    return correlation.rewired(settings) | {step.name: step for step in steps}


def _also_reading(name: str, setting: str, *needs: str) -> Step:
    return replace(STEPS[name], needs=(*STEPS[name].needs, *needs), settings=(*STEPS[name].settings, setting))


def _not_reading(name: str, need: str) -> Step:
    return replace(STEPS[name], needs=tuple(each for each in STEPS[name].needs if each != need))


DAG = Dag(
    STEPS | correlation.STEPS | {TRAIN_BASE.name: TRAIN_BASE},
    [*_CONDITIONS, *correlation.CONDITIONS],
    _rewired,
    _needless,
    frozenset({"index"}),
)
COMMANDS = dict.fromkeys(("prepare", "pretrain", "train"), "numkb run") | {
    "correlate": "numkb correlate run",
    "base_model": "numkb train-base",
}
"""What runs each flow's steps."""


def select(
    until: str | None = None, only: str | None = None, start: str | None = None, among: Collection[str] = STEPS
) -> Selection:
    """The steps that `--until`, `--only` and `--from` ask for, of the command that has the steps `among`."""
    named = tuple(filter(None, (until, only, start)))
    for name in named:
        if DAG[name].name not in among:
            raise NumkbError(f"{name} is a step of `{COMMANDS[DAG[name].flow]}`. Use that command.")
    if only and (until or start):
        raise NumkbError("--only names one step, so it cannot be combined with --until or --from.")
    last = only or until
    covered = set(among) & DAG.upstream(last) if last else set(among)
    if start in (*ON_REQUEST, "embed-schema") and last in (*PLANNER, "evaluate"):  # The first planner read them.
        covered |= DAG.upstream(str(start))
    forced = {only} if only else DAG.downstream(start) & covered if start else set()
    if start and not forced:
        raise NumkbError(f"--until {until} does not depend on --from {start}, so there is nothing between them.")
    return replace(DAG.select(covered, forced, named), only=only, last=last)
