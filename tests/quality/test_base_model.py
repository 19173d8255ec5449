"""The shipped base model on every sixth question of Spider's dev KBs, which it was calibrated on but not trained on."""

from dataclasses import replace

from benchmarks.base_model import outcomes
from numkb.answering.base_model.parser import Parser
from numkb.tasks.pretrain.base_model.corpus import kbs_of
from tests.helpers import shared


def test_accuracy_on_questions_that_people_wrote(tmp_path):
    kbs = [
        replace(kb, questions=[each | {"question_syn": None} for each in kb.questions[::6]])
        for kb in kbs_of(shared("spider"), "dev", tmp_path)
    ]
    scores = outcomes(Parser(), kbs).filter(wording="question")
    assert scores["guessed"].mean() >= 0.73
    assert scores["right"].mean() >= 0.57
    assert scores["right"].sum() / scores["answered"].sum() >= 0.87
