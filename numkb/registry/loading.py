"""Loads the model that a name means, ready to answer."""

from numkb.answering.base import Answerer
from numkb.answering.loading import answerer_of
from numkb.kb.relational.database import Database
from numkb.registry.names import kb_version, model_version
from numkb.storage.aliases import read_alias
from numkb.storage.store import Store

BASE = "base"
"""The shipped model, on the last run's KB or as `base@VERSION` on another. A store's own alias of this name wins."""


def load_model(store: Store, name: str) -> Answerer:
    model, _, kb = name.partition("@")
    if model != BASE or (not kb and read_alias(store, BASE).model):
        return answerer_of(store, model_version(store, name))
    database = Database(kb_version(store, kb))
    from numkb.answering.base_model.answerer import BaseModelAnswerer
    from numkb.answering.base_model.parser import Parser

    return BaseModelAnswerer(database, Parser())
