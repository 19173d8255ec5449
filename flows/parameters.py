"""The flows' parameters, as the UI's form shows them."""

import os
from typing import Annotated

from pydantic import WithJsonSchema

from numkb.storage.store import Store
from numkb.tasks.settings import Settings
from numkb.tasks.steps import STEPS

DEFAULTS = Settings()
STORE = ".numkb"

StepName = Annotated[str, WithJsonSchema({"type": "string", "enum": list(STEPS)})]
"""The form offers the choices. From Python, a wrong name gets numkb's own error."""


def open_store(store: str) -> Store:
    return Store(store or os.environ.get("NUMKB_STORE") or STORE)
