"""Reads and writes the store's JSON records, refusing those of a newer format."""

import json
import logging
from typing import TypeVar

from numkb.errors import NumkbError, Unavailable
from numkb.storage.backend import Shelf
from numkb.storage.manifest import FORMAT, Manifest, Record

log = logging.getLogger(__name__)

Kind = TypeVar("Kind", bound=Manifest | Record)


class Damaged(Unavailable):
    """A file of the store is not as it was written."""


def read_record(shelf: Shelf, kind: type[Kind], name: str, remedy: str = "Delete it.") -> Kind | None:
    if (content := shelf.read(name)) is None:
        return None
    try:
        record = json.loads(content)
        if record["format"] > FORMAT:
            raise NumkbError(
                f"{shelf.where(name)} has store format {record['format']}, and this numkb reads up to {FORMAT}. "
                "Upgrade numkb."
            )
        return kind.model_validate(record)  # type: ignore[return-value]
    except (ValueError, KeyError, TypeError) as error:
        raise Damaged(f"{shelf.where(name)} is damaged. {remedy}") from error


def read_if_sound(shelf: Shelf, kind: type[Kind], name: str) -> Kind | None:
    """For what a run makes again."""
    try:
        return read_record(shelf, kind, name, "It is passed over.")
    except Damaged as error:
        log.warning("%s", error)
        return None


def write_record(shelf: Shelf, name: str, record: Manifest | Record) -> None:
    shelf.write(name, record.model_dump(mode="json"))
