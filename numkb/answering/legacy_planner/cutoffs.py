"""How large a "major" thing is, as a planner has learnt it."""

from pathlib import Path

from numkb.answering.legacy_planner.programs.executor import Cutoffs
from numkb.storage.files import read_json

FILE = "cutoffs.json"


def load_cutoffs(folder: Path) -> Cutoffs:
    rows = read_json(folder / FILE) if (folder / FILE).exists() else []
    return {(row["kind"], row["attribute"]): row["above"] for row in rows}
