"""The flows' parameters, as the UI's form shows them."""

import os
from collections.abc import Iterable
from typing import Annotated

from pydantic import WithJsonSchema

from numkb.config.settings import Settings
from numkb.storage.store import Store
from numkb.tasks.dag import STEPS

DEFAULTS = Settings()
STORE = ".numkb"


def choices(names: Iterable[str]) -> WithJsonSchema:
    """The UI's form offers these names. From Python, a wrong name gets numkb's own error."""
    return WithJsonSchema({"type": "string", "enum": list(names)})


StepName = Annotated[str, choices(STEPS)]


def open_store(store: str) -> Store:
    return Store(store or os.environ.get("NUMKB_STORE") or STORE)
