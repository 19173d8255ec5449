"""Trains every model briefly on a small KB. After a deliberate change to training, rewrite what is stored with:

python -m tests.quality.curves
"""

import json
import tempfile
from pathlib import Path

from tests.helpers import TINY, Built, X, ntriples, weight_shapes, world, write_questions

CURVES = Path(__file__).with_name("curves.json")
SHORT = TINY | {
    "number_graphs": {"train": 256, "dev": 16, "test": 8, "max_size": 8},
    "question_graphs": {"train": 64, "dev": 8, "test": 4, "max_size": 8},
    "gnn": {"epochs": 4, "dim": 10, "batch_size": 16, "learning_rate": 0.01},
    "transformer": {"epochs": 4, "layers": 1, "batch_size": 8, "learning_rate": 0.003},
    "complex": {"epochs": 4, "dim": 8, "batch_size": 64, "least_updates": 10, "rivals": 32},
    "reasoner": {"epochs": 4, "dim": 16, "batch_size": 8, "learning_rate": 0.003},
    "plugin": {"epochs": 4, "batch_size": 8, "learning_rate": 0.003},
}
"""Higher learning rates would let the rounding of another CPU grow into another curve."""
REASONERS = ("linear", "graftnet", "embedkgqa", "nsm", "rearev")
MODELS = {
    "numgnn": ("pretrain-gnn", {}),
    "numtransformer": ("pretrain-transformer", {}),
    "complex": ("pretrain-complex", {"reasoner": {"name": "embedkgqa"}}),
    **{name: ("train-reasoner", {"reasoner": {"name": name}}) for name in REASONERS},
    **{f"plugin-{form}": ("train-plugin", {"plugin": {"compare": form}}) for form in ("candidates", "hops", "all")},
}
"""The step that trains each, and its own settings."""


def write_given_questions(folder):
    """With no generated question, a change to the generator's wording moves no curve."""
    folder.mkdir(exist_ok=True)
    splits = {"train": [], "dev": [], "test": []}
    for number, (country, towns) in enumerate(world(8)[1].items()):
        asked = {
            "what is the largest town in {}": towns[-1:],
            "what is the smallest town in {}": towns[:1],
            "which town of {} has the highest population": towns[-1:],
            "which town of {} has the lowest population": towns[:1],
            "which towns lie in {}": towns,
            "which countries border {}": [f"{X}country{(number + step) % 8}" for step in (-2, -1, 1, 2)],
        }
        splits[{6: "dev", 7: "test"}.get(number, "train")] += [
            {"id": text, "question": text, "topic_entities": [country], "answers": answers}
            for wording, answers in asked.items()
            for text in [wording.format(f"Land{number}")]
        ]
    for split, rows in splits.items():
        write_questions(folder / f"{split}.jsonl", rows)


def train(model, folder):
    """Each epoch's loss, and the shapes of the stored weights. Models that share a folder share their earlier steps."""
    step, own = MODELS[model]
    write_given_questions(folder / "questions")
    sections = SHORT | {name: SHORT[name] | changes for name, changes in own.items()}
    sections["questions"] = {"path": str(folder / "questions"), "generated": 0}
    built = Built(folder, ntriples(*world(8)[0]), step, **sections)
    return built.table(step, "history.parquet")["loss"].to_list(), weight_shapes(built[step].path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        curves = {model: [float(f"{loss:.4g}") for loss in train(model, Path(scratch))[0]] for model in MODELS}
    CURVES.write_text("{\n" + ",\n".join(f' "{model}": {json.dumps(each)}' for model, each in curves.items()) + "\n}\n")
