"""What a loss is told about a question. Never used when predicting."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from numkb.answering.reasoner.examples import Example
from numkb.kb.retrieval.peers import infer_ranking
from numkb.models.batch import Labels


def labels_of(example: Example, question: Mapping[str, Any]) -> Labels:
    """`question` is a row of the questions table. Peers are looked for only if the example has its values."""
    answers = np.isin(example.subgraph.nodes, question["answer_ids"])
    groups = np.zeros(len(example.subgraph.attributes), bool)
    ranking = None if example.number_rows is None else infer_ranking(example.subgraph, question)
    groups[ranking.groups if ranking else []] = True
    peers, winners = (ranking.peers, ranking.winners) if ranking else (answers, answers)
    return Labels(*map(torch.from_numpy, (answers, peers, winners, groups)))


def joined(labels: Sequence[Labels]) -> Labels:
    return Labels(*(torch.cat(masks) for masks in zip(*labels, strict=True)))
