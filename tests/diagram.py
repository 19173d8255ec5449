"""Draws the README's picture from the DAG. `python -m tests.diagram` rewrites it."""

import re
from itertools import groupby

from numkb.config.settings import Settings
from numkb.tasks.dag import DAG, STEPS
from tests.helpers import ROOT

README = ROOT / "README.md"
BLOCK = re.compile(r"(?<=```mermaid\n).*?(?=```)", re.S)


def diagram():
    """An edge that other edges imply is left out, and a step that the default run lacks has dotted edges."""
    optional = DAG.left_out(Settings())
    node = {name: f"s{number}" for number, name in enumerate(STEPS)}  # Mermaid reserves words such as "graph".
    lines = ["flowchart LR"]
    for flow, steps in groupby(STEPS.values(), lambda step: step.flow):
        lines += [
            f"  subgraph {flow}",
            "    " + "; ".join(f"{node[step.name]}[{step.name}]" for step in steps),
            "  end",
        ]
    for step in STEPS.values():
        implied = set().union(*(DAG.upstream(need) - {need} for need in step.needs))
        edges = [
            f"{node[need]} {'-.->' if optional.keys() & {need, step.name} else '-->'} {node[step.name]}"
            for need in step.needs
            if need not in implied
        ]
        lines += ["  " + "; ".join(edges)] if edges else []
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    README.write_text(BLOCK.sub(diagram(), README.read_text("utf-8")), "utf-8")
