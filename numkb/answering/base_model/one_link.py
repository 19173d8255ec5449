"""Queries that follow one link from or to a named entity, which is what most questions about a graph ask."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from numkb.answering.base_model.grammar import Action
from numkb.answering.base_model.reading import Reader, Reading
from numkb.kb.relational.database import SAMPLE, Database
from numkb.kb.relational.language import Column
from numkb.kb.relational.mentions import Mention
from numkb.storage.arrays import Array


class OneLink(NamedTuple):
    mention: Mention
    link: Column
    is_backwards: bool
    actions: list[Action]

    @property
    def edge_type(self) -> int:
        return 2 * self.link.property + self.is_backwards

    def ends(self, database: Database) -> Array:
        """Of a hub's, only a sample."""
        entities = np.array(self.mention.entities[:SAMPLE], np.int32)
        ends = np.unique(database.follow(entities, self.link, self.is_backwards, SAMPLE)[1])
        return ends[database.in_class(ends, self.link.owner)] if self.is_backwards else ends


def one_links(reader: Reader, reading: Reading) -> Iterator[OneLink]:
    """All that the KB has, whether or not the model is shown their columns."""
    database = reader.database
    for mention in reading.mentions:
        if mention.entities and (name := mention.column):
            held, leading = reader.around(name.owner, mention.entities)
            for link in sorted(each for each in held if each.kind == "link"):
                yield OneLink(mention, link, False, [link, "where", name, "=", mention, "end"])
            for link in sorted(leading):
                if (shown := Column(link.owner, "name")) in database.sizes and name.owner in database.classes(link):
                    yield OneLink(mention, link, True, [shown, "where", link, "=", mention, "end"])


def is_one_link(actions: Sequence[Action]) -> bool:
    match actions:
        case [Column(kind=shown), "where", Column(kind=tested), "=", Mention(entities=entities), "end"]:
            return bool(entities) and (shown, tested) in (("link", "name"), ("name", "link"), ("entity", "link"))
    return False
