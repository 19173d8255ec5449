"""The `pretrain-genbert` step: generated exercises, with masked language modelling alongside.

GenBERT's authors train on the numeric data first, and then on all three kinds. Here they are mixed from the start,
and each epoch draws new exercises, so none is stored.
"""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor

from numkb.correlation.model import load_base
from numkb.correlation.step_names import TEXT
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.models.correlation.backbone import BATCH, Backbone, padded
from numkb.models.correlation.genbert import IGNORED, GenBERT, Masked, Questions
from numkb.models.device import device_of, pick_device, seeded
from numkb.models.encoder import load_pretrained
from numkb.models.prefetch import on_device
from numkb.models.trainer import Objective, fit
from numkb.storage.arrays import Array
from numkb.storage.manifest import Report
from numkb.storage.tables import read_table
from numkb.tasks.correlate import backbones
from numkb.tasks.correlate.pretraining.stories import story
from numkb.tasks.correlate.pretraining.sums import Exercise, exercise
from numkb.tasks.correlate.pretraining.text import FILE

FULL_SIZE = 3_000_000
"""With fewer exercises than this, the model is called reduced."""
MAX_TOKENS = 160
MASKED_SHARE = 0.15
Mixed = tuple[tuple[Questions, ...], tuple[Masked, ...]]


def pretrain(context: Context) -> Report:
    settings, model = context.settings.genbert, _untrained(context)
    backbone, sentences = model.backbone, read_table(context.inputs[TEXT] / FILE).filter(split="train")["text"]
    bounds = np.cumsum([settings.numeric, settings.textual, settings.masked])

    def collate(numbers: Array, generator: np.random.Generator) -> Mixed:
        rng = Random(int(generator.integers(1 << 62)))
        numeric, textual, masked = np.bincount(np.searchsorted(bounds, numbers, "right"), minlength=3)
        kinds = [[exercise(rng, dev=False) for _ in range(numeric)], [story(rng) for _ in range(textual)]]
        texts = [sentences[rng.randrange(len(sentences))] for _ in range(masked)]
        asked = tuple(questions(backbone, kind, shift=rng) for kind in kinds if kind)
        return asked, (_masked(backbone, texts, rng),) if texts else ()

    def loss(mixed: Mixed) -> Tensor:
        answers = [model.answer_loss(each) for each in mixed[0]]
        parts = [torch.cat(answers)] if answers else []
        return torch.stack([part.mean() for part in [*parts, *map(model.masked_loss, mixed[1])]]).sum()

    rng = Random("dev")
    drawn = [story(rng) if settings.textual and each % 2 else exercise(rng, dev=True) for each in range(settings.dev)]
    drawn.sort(key=lambda each: len(each.passage))
    dev = [questions(backbone, drawn[start : start + BATCH]) for start in range(0, len(drawn), BATCH)]

    def dev_score() -> float:
        return torch.cat([model.exact(each) for each in on_device(iter(dev), device_of(model))]).float().mean().item()

    objective = Objective(int(bounds[-1]), collate, loss, dev_score, weight_decay=backbones.WEIGHT_DECAY)
    history = fit(model, objective, settings, checkpoints.session_of(context))
    backbone.save(context.out / backbones.FOLDER)
    del model.backbone  # What is left are the heads.
    seen = int(bounds[1]) * len(history)
    config = {"title": "GenBERT" if seen >= FULL_SIZE else "GenBERT (reduced)"}
    return checkpoints.save(context, model, config, history, {"exercises": seen})


def _untrained(context: Context) -> GenBERT:
    backbone = load_base(source := context.external["bert_base"], "bert")
    if backbone.config.model_type != "bert":
        raise NumkbError(f"bases.bert is {source.name}, a {backbone.config.model_type}, but GenBERT needs a BERT.")
    whole, _ = load_pretrained(source.name, source.revision, "AutoModelForMaskedLM")
    with seeded(context.settings.seed):
        return GenBERT(backbone, whole.cls.predictions).to(pick_device(context.settings.runtime.device))


def questions(backbone: Backbone, exercises: Sequence[Exercise], shift: Random | None = None) -> Questions:
    texts, answers, starts, ends = [], [], [], []
    for each in exercises:
        text = backbone.tokens(each.question).ids + (backbone.tokens(each.passage).ids[1:] if each.passage else [])
        text, answer = text[:MAX_TOKENS], backbone.tokens(each.answer).ids
        size, pieces = len(answer) - 2, backbone.tokenizer.convert_ids_to_tokens(text)
        found = [
            at
            for at in range(len(text) - size)
            if text[at : at + size] == answer[1:-1] and pieces[at + size][:2] != "##"
        ]
        texts.append(text)
        answers.append(answer)
        starts.append(found or [-1])
        ends.append([at + size - 1 for at in found] or [-1])
    longest = max(map(len, texts))
    offsets = [shift.randint(0, backbone.config.max_position_embeddings - longest) if shift else 0 for _ in texts]
    positions = torch.tensor(offsets)[:, None] + torch.arange(longest)
    return Questions(backbone.pad(texts), positions, backbone.pad(answers), padded(starts, -1), padded(ends, -1))


def _masked(backbone: Backbone, texts: Sequence[str], rng: Random) -> Masked:
    """As in BERT: of the chosen tokens, eight in ten are masked, one is replaced and one is left."""
    rows, hidden = [backbone.tokens(text).ids[:MAX_TOKENS] for text in texts], []
    for ids in rows:
        hidden.append([IGNORED] * len(ids))
        for place in rng.sample(range(1, len(ids) - 1), max(1, round(MASKED_SHARE * (len(ids) - 2)))):
            hidden[-1][place] = ids[place]
            choices = [backbone.tokenizer.mask_token_id, rng.randrange(len(backbone.tokenizer)), ids[place]]
            (ids[place],) = rng.choices(choices, [8, 1, 1])
    return Masked(backbone.pad(rows), padded(hidden, IGNORED))
