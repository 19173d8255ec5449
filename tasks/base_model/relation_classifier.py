"""Fits a tuned model's relation classifier, from answers alone."""

from collections.abc import Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from numkb.answering.base_model.one_link import one_links
from numkb.answering.base_model.relation_classifier import Options, RelationClassifier, WordVector, options_of
from numkb.answering.metrics import judge
from numkb.engine.context import Progress
from numkb.models.segments import MASKED
from numkb.tasks.base_model.examples import Asked
from numkb.text.determiners import is_ordinal

LEAST_QUESTIONS, MOST_QUESTIONS = 100, 5000
UPDATES, RATE, DECAY = 80, 0.1, 0.05


def fit_classifier(questions: Sequence[Asked], vector: WordVector, progress: Progress) -> RelationClassifier | None:
    """A link is rewarded by the square of its F1. None if one link answers too few of the questions."""
    plain = [each for each in questions if each.gold.get("answers") and not is_ordinal(each.question)]
    options, rewards = list[Options](), list[torch.Tensor]()
    for asked in plain[:MOST_QUESTIONS] if len(plain) >= LEAST_QUESTIONS else ():
        progress(f"{len(options):,} questions that one link answers")
        database, reading = asked.reader.database, asked.reader.read(asked.question)
        links = list(one_links(asked.reader, reading))
        f1 = [judge(database.iris(each.ends(database)).to_list(), asked.gold["answers"])[1] for each in links]
        if any(f1):
            options.append(options_of(asked.reader, reading, links, vector))
            rewards.append(torch.tensor(f1).square())
    if len(options) < LEAST_QUESTIONS:
        return None
    joined = Options(*map(torch.cat, zip(*options, strict=True)))
    edge_types = joined.edge_types[torch.cat(rewards) > 0].unique()
    shapes = (len(edge_types), joined.contexts.shape[1]), (joined.features.shape[1],)
    classifier = RelationClassifier(edge_types, *(torch.zeros(shape, requires_grad=True) for shape in shapes))
    optimiser, log_rewards = torch.optim.Adam(classifier[1:], RATE), pad_sequence(rewards, True).log()
    for _ in range(UPDATES):
        progress()
        scores = pad_sequence(list(classifier.scores(joined).split(list(map(len, rewards)))), True, MASKED)
        loss = DECAY * classifier.by_context.square().sum() - (scores.log_softmax(1) + log_rewards).logsumexp(1).sum()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return classifier
