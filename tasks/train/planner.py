"""The `train-planner` step: tunes the base model, if there are questions to tune it on."""

import polars as pl

from numkb.answering.base_model.folder import CONFIG
from numkb.engine.context import Context
from numkb.kb.relational.database import Database
from numkb.kb.relational.examples import example_questions
from numkb.storage.files import read_json, write_json
from numkb.storage.manifest import Report
from numkb.storage.tables import read_table


def train_planner(context: Context) -> Report:
    """With nothing to tune on, the version only joins the base model to its KB."""
    settings, questions = context.settings.tuning, read_table(context.inputs["questions"] / "questions.parquet")
    train = questions.filter(source="given", split="train")
    if settings.composed:
        composed = read_table(context.inputs["compose"] / "questions.parquet").filter(split="train")
        train = pl.concat([train, composed.sample(fraction=1, shuffle=True, seed=0).head(settings.composed)])
    details = {"examples": example_questions(Database(context.inputs))}
    if train.is_empty() or not settings.rounds:
        base = context.inputs["pretrain-planner"]
        write_json(context.out / CONFIG, read_json(base / CONFIG) | {"start": base.manifest.digest})
        return Report(counts={"questions to tune on": 0}, details=details)
    from numkb.tasks.base_model.tuning import tune

    report = tune(context, train, questions.filter(source="given", split="dev"))
    return report.model_copy(update={"details": report.details | details})
