"""The `train-base` step: translate the questions, train, and calibrate on KBs that were held out."""

import logging
from pathlib import Path
from typing import Any

from numkb.answering.base_model.folder import CARD
from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.tensors import SIZES, Tensoriser
from numkb.answering.base_model.weights import Config, load, save, save_config
from numkb.download.encoder import EncoderSource, download, loading
from numkb.engine import checkpoints
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.models.bert import from_transformers
from numkb.models.device import pick_device, seeded
from numkb.models.encoder import load_pretrained
from numkb.models.query_model import HEADS, QueryModel
from numkb.models.trainer import fit
from numkb.storage.manifest import Report
from numkb.tasks.base_model.calibration import calibrated, judged
from numkb.tasks.base_model.examples import Asked, Translated
from numkb.tasks.base_model.model_written import written
from numkb.tasks.base_model.training import Batches, objective

log = logging.getLogger("numkb")

SPLITS = ("train", "dev")
Splits = dict[str, list[tuple[Asked, list[Translated]]]]
"""Each question, with those of its wordings that have a query."""


def train_base(context: Context) -> Report:
    settings, device = context.settings.base_training, context.settings.runtime.device
    model, tokenizer = _untrained(source := context.external["bert"], context)
    sources = _from_spider(context), _model_written(context)
    train, dev = ([wordings for each in sources for _, wordings in each[split] if wordings] for split in SPLITS)
    goal = objective(model, Batches(Tensoriser(tokenizer)), train, [each[0] for each in dev])
    history = fit(model.to(pick_device(device)), goal, settings, checkpoints.session_of(context))
    save(model, tokenizer, context.out)
    save_config(Config(source.name, model.encoder.shape), context.out)
    parser = Parser(*load(context.out), device)
    held_out = (judged(parser, [asked for asked, _ in each["dev"]], context.progress) for each in sources)
    save_config(config := calibrated(parser.config, *held_out), context.out)
    card = Path(__file__).with_name(CARD).read_text("utf-8").format(encoder=Path(source.name).name)
    (context.out / CARD).write_text(card, "utf-8")
    counts = {
        "questions": sum(len(each["train"]) for each in sources),
        "with a query": len(train),
        "threshold": config.threshold,
    }
    return checkpoints.training_report(context, model, history, counts)


def _untrained(source: EncoderSource, context: Context) -> tuple[QueryModel, Any]:
    download(source, context.settings.pull)
    with loading(source.name):
        pretrained, tokenizer = load_pretrained(source.name, source.revision)
    if pretrained.config.model_type != "bert" or pretrained.config.hidden_size % HEADS:
        raise NumkbError(
            f"base_training.encoder must be a BERT model of a width that {HEADS} divides, unlike {source.name}."
        )
    tokenizer = tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    with seeded(context.settings.seed):
        return QueryModel(from_transformers(pretrained), SIZES), tokenizer


def _from_spider(context: Context) -> Splits:
    try:
        from numkb.tasks.base_model.spider import databases, examples_of
    except ModuleNotFoundError as error:
        raise NumkbError(f"Spider's SQL is read with {error.name}. Run: pip install 'numkb[base-training]'") from None
    splits: Splits = {split: [] for split in SPLITS}
    found = databases([(file.name, file.path) for file in context.external["spider_files"]], context.scratch)
    for done, database in enumerate(found):
        context.progress(f"{done:,} of {len(found):,} databases translated", share=done / len(found))
        try:
            splits[database.split] += examples_of(database, context.scratch)
        except NumkbError as error:
            log.warning("train-base: %s is left out. %s", database.path.name, error)
    return splits


def _model_written(context: Context) -> Splits:
    splits: Splits = {split: [] for split in SPLITS}
    for split, examples in splits.items():
        for each in written(split, context.scratch, context.settings.base_training.written):
            context.progress(f"{len(examples):,} {split} questions read")
            examples.append((Asked(each.reader, each.reading.question, each.result()), [each]))
    return splits
