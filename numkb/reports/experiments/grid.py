"""Which runs each table and figure needs. Runs that share a step share its version in the store."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal, get_args

from numkb.config.settings import Settings
from numkb.errors import NumkbError, suggest

Part = Literal["table1", "table2", "table3", "figure2", "figure3", "labels"]
PARTS: tuple[Part, ...] = get_args(Part)
PAPERS = PARTS[:-1]
"""What is made unless parts are named. `labels` is not the paper's, and needs questions of the user's."""
TITLES = {"graftnet": "GRAFT-Net", "embedkgqa": "EmbedKGQA", "nsm": "NSM", "rearev": "ReaRev"}
LABELS = (0, 15, 58, None)
"""The numbers of ordinal training questions to compare. WebQSP has 58, and None means all."""
_PAPERS_GNN = {"gnn.edges": ["greater"], "gnn.position": False}


@dataclass(frozen=True)
class Trial:
    part: Part
    panel: str
    label: str
    settings: Settings
    until: str

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.part, self.panel, self.label, f"seed {self.settings.seed}"]))


def trials(settings: Settings, parts: Sequence[str], seeds: int) -> list[Trial]:
    """Seeds count up from the settings' own, and all trials of one seed come before the next."""
    for part in parts:
        if part not in PARTS:
            raise NumkbError(f"There is no table or figure {part!r}. {suggest(part, PARTS)}")
    if seeds < 1:
        raise NumkbError(f"There must be at least one seed, not {seeds}.")
    if "labels" in parts and not (settings.questions.path or settings.pull.subgraphs):
        raise NumkbError("The part `labels` varies the number of labelled questions. Give some with --questions.")
    if "labels" in parts and not settings.questions.generated:
        raise NumkbError(
            "The part `labels` pretrains on generated questions. Set questions.generated, such as to 2400."
        )
    if not settings.plugin.enabled and {*(parts or PAPERS)} - {"table1", "table2"}:
        raise NumkbError(
            "Without the plug-in (plugin.enabled), only table1 and table2 can be made. Choose with --part."
        )
    settings = settings.changed({"planner.enabled": False})  # It is no part of the paper.
    last = {"table1": "subgraphs", "figure3": "pretrain-gnn"}
    return [
        Trial(part, panel, label, settings.changed({"seed": seed, **changes}), last.get(part, "evaluate"))
        for seed in range(settings.seed, settings.seed + seeds)
        for part in PARTS
        if part in (parts or PAPERS) and (part != "table1" or seed == settings.seed)
        for panel, label, changes in _variants(part, settings)
    ]


def _variants(part: Part, settings: Settings) -> Iterator[tuple[str, str, dict[str, Any]]]:
    whole = {"plugin.transformer": True, "plugin.pretrained": True}
    match part:
        case "table1":
            yield "", "", {}
        case "table2":
            yield "", "Linear, one hop", {"reasoner.name": "linear", "plugin.enabled": False}
            for name, title in TITLES.items():  # Messages in both directions are part of ReaRev's method.
                yield (
                    "",
                    title,
                    {"reasoner.name": name} | ({"reasoner.both_directions": True} if name == "rearev" else {}),
                )
        case "table3":
            for label, transformer in [("+ NumGNN", False), ("+ NumGNN and NumTransformer", True)]:
                yield "", label, {"plugin.transformer": transformer, "plugin.pretrained": False}
                yield "", f"{label}, pretrained", {"plugin.transformer": transformer, "plugin.pretrained": True}
            if settings.plugin.compare != "all":
                yield "", "+ both, pretrained, ranking all values", whole | {"plugin.compare": "all"}
        case "figure2":
            for panel, name in [("NumGNN layers", "gnn.layers"), ("NumTransformer layers", "transformer.layers")]:
                yield from ((panel, str(layers), whole | {name: layers}) for layers in (1, 2, 3))
            for edges in (["greater"], ["greater", "equal", "less"]):
                yield "Edge types", str(len(edges)), whole | _PAPERS_GNN | {"gnn.edges": edges}
        case "figure3":
            yield "", "These settings", whole
            yield "", "The paper's NumGNN", whole | _PAPERS_GNN
        case "labels":
            for most, (label, pretrained) in product(LABELS, [("from scratch", False), ("pretrained", True)]):
                limit = {"questions.ordinal_labels": sys.maxsize if most is None else most}
                yield "all" if most is None else str(most), label, limit | {"plugin.pretrained": pretrained}
