"""The `train-planner` step: fine-tune on the given questions, from their answers alone.

Each round looks for programs that give the answers, weighs them by the planner's own belief, and imitates them.
"""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
import torch

from numkb.answering.metrics import judge_either
from numkb.answering.planner.cutoffs import cutoff_table, fit_cutoffs, save_cutoffs
from numkb.answering.planner.environment import Environment
from numkb.answering.planner.relation_classifier import fit_classifier
from numkb.answering.planner.search import BeamSearch
from numkb.answering.planner.trained import TrainedPlanner
from numkb.answering.planner.training_examples import TrainingExample, bundle_of, bundles_of, example_of
from numkb.answering.planner.weak_supervision import Labelled, short_programs
from numkb.answering.planner.word_vectors import NAME_WORDS
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.models.device import describe, device_of
from numkb.models.planner import Planner
from numkb.models.trainer import Session
from numkb.storage.manifest import Report
from numkb.storage.tables import read_table
from numkb.tasks.prepare.embed import embedder_of
from numkb.tasks.pretrain.planner import Schedule, composed_examples, imitate, replay_all

MARGIN = 14.0
KEPT = 8
"""Programs that a question keeps between rounds."""
PARTIAL = 2.0
"""A program's weight is its probability times its F1 to this power."""
FAR_FETCHED = -9.0
"""A long program that is less likely than this gives the answer by chance, and is not imitated."""
REHEARSED = 2
"""Composed questions for each given one in an epoch, so that what the given ones do not ask is not forgotten."""
MOST_REHEARSED = 4000
MOST_DEV = 200


def train_planner(context: Context) -> Report:
    settings, pretrained = context.settings.tuning, context.inputs["pretrain-planner"]
    given = read_table(context.inputs["questions"] / "questions.parquet").filter(source="given")
    if given.filter(split="train").is_empty() or not settings.rounds:
        for name in pretrained.manifest.files:
            shutil.copyfile(pretrained / name, context.out / name)
        return Report(counts={"given questions": 0})
    env, rng = Environment(context.inputs, embedder_of(context)), np.random.default_rng(context.settings.seed)
    model: Planner = checkpoints.load(pretrained, context.settings.runtime.device)
    train, dev = (_labelled(env, given.filter(split=split), rng) for split in ("train", "dev"))
    env.words.learn(token for each in (*train, *dev) for token in each.question.tokens)
    composed = read_table(context.inputs["compose"] / "questions.parquet").filter(split="train")
    wanted = min(MOST_REHEARSED, REHEARSED * len(train) * settings.epochs * settings.rounds)
    rehearsed = composed_examples(context, env, composed[rng.permutation(composed.height)[:wanted]], rng)
    env.words.learn((token for each in rehearsed for token in each.question.tokens), NAME_WORDS)
    session = Session(context.settings.seed, lambda *_: context.progress())
    context.progress(f"training on {describe(device_of(model))}, in float32", True)
    schedule, history = Schedule(epochs=1, patience=1, learning_rate=settings.learning_rate), []

    def dev_score() -> float:
        return _hits(TrainedPlanner(model, env), (dev or train)[:MOST_DEV])

    for round_ in range(1, settings.rounds + 1):
        _explore(context, BeamSearch(model, env), train, first=round_ == 1)
        examples, bundles = _weighed(model, env, train), []
        for _ in range(settings.epochs):
            mixed = [*examples, *(rehearsed[row] for row in rng.permutation(len(rehearsed))[: REHEARSED * len(train)])]
            bundles += bundles_of(env, mixed, context.settings.planner.batch_size, rng)
        (epoch,) = imitate(model, env, bundles, dev_score, schedule, replace(session, seed=session.seed + round_))
        history.append(replace(epoch, epoch=round_))
        message = f"round {round_}/{settings.rounds}, loss {epoch.loss:.3f}, dev {epoch.dev:.1%}"
        context.progress(message, True, round_ / settings.rounds)
    if classifier := fit_classifier(env, train):
        classifier.save(context.out)
    save_cutoffs(context.out, env.executor.cutoffs)
    report = checkpoints.save(context, model, checkpoints.config_of(pretrained), history, {})
    counts = {"given questions": len(train), "with a program": len({id(each.question) for each in examples})}
    return Report(
        counts={**counts, "dev %": round(100 * history[-1].dev, 1)},
        tables=[*report.tables, cutoff_table(env)],
        details=report.details,
    )


def _labelled(env: Environment, table: pl.DataFrame, rng: np.random.Generator) -> list[Labelled]:
    """Half of the training questions are read without their topics, where the linker finds those that they name."""

    def one(row: dict[str, Any]) -> Labelled:
        question = env.read(row["question"], row["topic_ids"])
        if row["split"] == "train" and rng.random() < 0.5:
            alone = env.read(row["question"])
            named = {mention.entities for mention in question.mentions if mention.given and mention.stop}
            unnamed = any(mention.given and not mention.stop and mention.degree < 100 for mention in question.mentions)
            question = alone if named <= {mention.entities for mention in alone.mentions} and not unnamed else question
        return Labelled(question, row["answer_ids"], row["values"])

    return [one(row) for row in table.iter_rows(named=True)]


def _explore(context: Context, searcher: BeamSearch, questions: Sequence[Labelled], first: bool) -> None:
    """A wide search is spent only where a narrow one finds no program that gives the whole answer."""
    readings = []
    for done, labelled in enumerate(questions):
        context.progress(f"programs sought for {done:,} of {len(questions):,} questions", share=done / len(questions))
        labelled.programs = {
            program: (end, labelled.f1(end))
            for program in labelled.programs
            if (end := searcher.env.executor.run(program, labelled.question.operands))
        }
        for end in (
            short_programs(searcher.env, labelled.question) if first and (labelled.answers or labelled.values) else ()
        ):
            labelled.offer(end)
        for beam, margin in [(3, 4.0), (context.settings.tuning.beam, MARGIN)]:
            ends = [each.state for each in searcher.search(labelled.question, beam, margin) if not each.lacking]
            readings += [(labelled, end) for end in ends[: beam == 3]]
            for end in ends:
                labelled.offer(end)
            if any(f1 == 1 for _, f1 in labelled.programs.values()):
                break
    fit_cutoffs(searcher.env, readings)
    for labelled, end in readings:
        if again := searcher.env.executor.run(end.program, labelled.question.operands):
            labelled.offer(again)


def _weighed(model: Planner, env: Environment, questions: Sequence[Labelled]) -> list[TrainingExample]:
    examples = [example_of(env, each.question, end) for each in questions for end, _ in each.programs.values()]
    bundles = [bundle_of(env, examples[start : start + 64]) for start in range(0, len(examples), 64)]
    log_probs = torch.cat([torch.empty(0), *(each[0] for each in replay_all(model, env, bundles))]).numpy()
    chosen, start = [], 0
    for labelled in questions:
        programs, own = list(labelled.programs), slice(start, start := start + len(labelled.programs))
        if not programs:
            continue
        scores = log_probs[own] + PARTIAL * np.log([f1 + 1e-9 for _, f1 in labelled.programs.values()])
        long = np.array([len(program) > 4 or not (labelled.answers or labelled.values) for program in programs])
        scores = np.where(long & (scores < FAR_FETCHED), -np.inf, scores)
        labelled.programs = {programs[row]: labelled.programs[programs[row]] for row in np.argsort(-scores)[:KEPT]}
        if scores.max() > -np.inf:
            weights = np.exp(scores - np.logaddexp.reduce(scores))
            chosen += [
                example._replace(weight=float(weight))
                for example, weight in zip(examples[own], weights, strict=True)
                if weight > 0.1
            ]
    return chosen


def _hits(planner: TrainedPlanner, questions: Sequence[Labelled]) -> float:
    decisions = (planner.decision(each.question) for each in questions)
    return float(
        np.mean(
            [
                judge_either(decision.entities[:1].tolist(), decision.values, each.answers, each.values)[0]
                for decision, each in zip(decisions, questions, strict=True)
            ]
        )
    )
