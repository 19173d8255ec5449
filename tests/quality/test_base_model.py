"""The shipped base model on questions that people wrote, about KBs that it was not trained on."""

import polars as pl
import pytest

from benchmarks.base_model.__main__ import outcome, outcomes
from benchmarks.base_model.data import spider_kbs
from numkb.answering.base_model.answerer import BaseModelAnswerer
from numkb.answering.base_model.folder import SHIPPED
from numkb.answering.base_model.parser import Parser
from numkb.answering.base_model.weights import load
from numkb.tasks.base_model.examples import reader_of
from tests.helpers import json_lines, shared


@pytest.fixture(scope="module")
def parser():
    return Parser(*load(SHIPPED))


def test_every_eighth_question_of_spiders_dev_kbs(parser, tmp_path):
    """It was calibrated on these."""
    kbs = [
        kb._replace(questions=[each | {"core": False} for each in kb.questions[::8]])
        for kb in spider_kbs(shared("spider"), "dev", tmp_path)
    ]
    scores = outcomes(parser, kbs)
    assert scores["guessed"].mean() >= 0.83
    assert scores["right"].mean() >= 0.74
    assert scores["right"].sum() / scores["answered"].sum() >= 0.87


def test_geoquerys_dev_questions(parser, tmp_path):
    answerer = BaseModelAnswerer(reader_of(shared("geoquery/kb.nt"), tmp_path), parser)
    questions = json_lines(shared("geoquery/dev.jsonl").read_text("utf-8"))
    scores = pl.DataFrame(outcome(answerer, each["question"], each) for each in questions)
    assert scores["guessed hit"].mean() >= 0.87
