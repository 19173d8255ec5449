"""Reads and writes the store's JSON records, refusing those of a newer format."""

import json
import logging
from typing import TypeVar

from numkb.errors import NumkbError, Unavailable
from numkb.storage.backend import Backend
from numkb.storage.manifest import FORMAT, Manifest, Record

log = logging.getLogger(__name__)

Kind = TypeVar("Kind", bound=Manifest | Record)


class Damaged(Unavailable):
    """A file of the store is not as it was written."""


def read_record(backend: Backend, kind: type[Kind], name: str, remedy: str = "Delete it.") -> Kind | None:
    if (content := backend.read(name)) is None:
        return None
    try:
        record = json.loads(content)
        if record["format"] > FORMAT:
            raise NumkbError(
                f"{backend.where(name)} has store format {record['format']}, and this numkb reads up to {FORMAT}. "
                "Upgrade numkb."
            )
        return kind.model_validate(record)  # type: ignore[return-value]
    except (ValueError, KeyError, TypeError) as error:
        raise Damaged(f"{backend.where(name)} is damaged. {remedy}") from error


def read_if_valid(backend: Backend, kind: type[Kind], name: str) -> Kind | None:
    """For what a run makes again."""
    try:
        return read_record(backend, kind, name, "It is passed over.")
    except Damaged as error:
        log.warning("%s", error)
        return None


def write_record(backend: Backend, name: str, record: Manifest | Record) -> None:
    backend.write(name, record.model_dump(mode="json"))
