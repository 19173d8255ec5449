"""For your own models: a stored run as a torch dataset, and the plug-in around any reasoner. See `docs/python.md`."""

from numkb.models.batch import Batch, Labels
from numkb.models.reasoners.base import Reasoner, Reasoning
from numkb.tasks.train.dataset import Dataset, attach

__all__ = ["Batch", "Dataset", "Labels", "Reasoner", "Reasoning", "attach"]
