"""Loads the model that a name means, ready to answer."""

from numkb.answering.base import Answerer
from numkb.answering.base_model.folder import SHIPPED
from numkb.answering.loading import answerer_of, base_answerer
from numkb.registry.names import kb_version, model_version
from numkb.storage.aliases import read_alias
from numkb.storage.store import Store

BASE = "base"
"""The shipped model, on the last run's KB or as `base@VERSION` on another. A store's own alias of this name wins."""


def load_model(store: Store, name: str) -> Answerer:
    model, _, kb = name.partition("@")
    if model != BASE or (not kb and read_alias(store, BASE).model):
        return answerer_of(store, model_version(store, name))
    return base_answerer(kb_version(store, kb), [SHIPPED], BASE)
