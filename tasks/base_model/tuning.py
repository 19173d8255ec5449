"""Tunes the base model on a KB's questions. Each round seeks queries that give their answers, and imitates them."""

import math
from collections.abc import Callable
from dataclasses import replace

import polars as pl

from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.reading import Reader
from numkb.answering.base_model.weights import load, save_config, save_tuned
from numkb.config.section import Training
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.kb.relational.database import Database
from numkb.models.device import device_of
from numkb.models.trainer import fit
from numkb.storage.manifest import Cell, Report, Table
from numkb.tasks.base_model.calibration import are_right, judged, recalibrated, with_own_threshold
from numkb.tasks.base_model.cutoffs import fit_cutoffs
from numkb.tasks.base_model.given import given
from numkb.tasks.base_model.rehearsal import Rehearsal
from numkb.tasks.base_model.relation_classifier import fit_classifier
from numkb.tasks.base_model.training import Batches, objective
from numkb.tasks.base_model.weak_supervision import Sought, seek

TUNED_LAYERS = 4
"""The encoder's last."""
BATCH_SIZE = 8
LEAST_UPDATES = 24
MANY, LEAST_RATE = 64, 0.4
"""With fewer questions the learning rate is less in proportion, down to this share."""
MOST_DEV = 200


def tune(context: Context, train: pl.DataFrame, dev: pl.DataFrame) -> Report:
    settings, base = context.settings.tuning, context.inputs["pretrain-planner"].path
    reader, device = Reader(Database(context.inputs)), context.settings.runtime.device
    parser, questions = Parser(*load(base), device), list(given(reader, train))
    reader.cutoffs.learnt |= fit_cutoffs(parser, [asked for asked, example in questions if not example])
    model, session = parser.model, replace(checkpoints.session_of(context), checkpoint=None)
    model.freeze_below(model.encoder.shape.layers - TUNED_LAYERS)
    sought = [Sought([example], True) if example else Sought([], not asked.gold) for asked, example in questions]
    rehearsal, rounds = Rehearsal(parser, reader, session.seed, context.progress), list[list[Cell]]()
    for round_ in range(1, settings.rounds + 1):
        for place, (asked, _) in enumerate(questions):
            context.progress(f"round {round_}, question {place:,} of {len(questions):,}", share=place / len(questions))
            sought[place] = sought[place] if sought[place].is_settled else seek(parser, asked, settings.beam)
        if not (examples := [each.examples for each in sought if each.examples]):
            break
        epochs = max(settings.epochs, math.ceil(LEAST_UPDATES / math.ceil(len(examples) / BATCH_SIZE)))
        # Adam's steps are as long for one question as for a full batch, and would cost the model its other answers.
        rate = settings.learning_rate * min(max(len(examples) / MANY, LEAST_RATE), 1)
        schedule = Training(epochs=epochs, patience=epochs, batch_size=BATCH_SIZE, learning_rate=rate)
        goal = rehearsal.added_to(objective(model, Batches(parser.tensoriser), examples, []))
        history = fit(model, goal, schedule, replace(session, seed=session.seed ^ round_, progress=_quiet(context)))
        rounds.append([round_, len(examples), round(history[-1].loss, 3)])
        context.progress(f"round {round_}/{settings.rounds}, loss {history[-1].loss:.3f}", True)
    save_tuned(model, base, context.out)
    parser.classifier = fit_classifier([asked for asked, _ in questions], parser.word_vector, context.progress)
    if parser.classifier:
        parser.classifier.save(context.out)
    counts: dict[str, float] = {"questions": len(sought), "with a query": sum(bool(each.examples) for each in sought)}
    settled = (example.reading.words for each in sought if each.is_settled for example in each.examples)
    known = sorted({word.text for words in settled for word in words})
    parser.config = replace(parser.config, known=known, cutoffs=reader.cutoffs.learnt)
    config, held_out = parser.config, [asked for asked, _ in given(reader, dev.head(MOST_DEV))]
    if answered := judged(parser, held_out, context.progress):
        config = with_own_threshold(recalibrated(config, answered), answered)
        counts["best reading right on dev, %"] = round(100 * are_right(config, answered).sum() / len(held_out), 1)
    save_config(config, context.out)
    tables = [
        Table(title="Tuning", columns=["round", "questions with a query", "loss"], rows=rounds),
        Table(title="What counts as major", columns=["class", "above"], rows=list(config.cutoffs.items())),
    ]
    return Report(
        counts=counts, tables=[each for each in tables if each.rows], details={"device": device_of(model).type}
    )


def _quiet(context: Context) -> Callable[[str, bool, float], None]:
    """The trainer's line for each epoch has a dev score, and there is none within a round."""
    return lambda message, always, share: context.progress("" if "dev" in message else message, False, share)
