"""What the groups of settings have in common."""

import re
from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

LARGEST = 1e38
"""The largest number that a 32-bit float holds, and a 128-bit integer."""
MOST_MADE = 10**12
"""Bounds a number of things that are all made, as against a cap that the data may not reach."""
WIDEST = 1 << 20
"""Bounds a model's widths and depths."""
LAST_SEED = (1 << 64) - 1
"""Torch takes no larger one."""


def _split(value: Any) -> Any:
    if not isinstance(value, str | list | tuple):
        return value
    items: list[Any] = []
    for each in [value] if isinstance(value, str) else value:
        several = isinstance(each, str) and re.search(r"[,;\s]", each)
        items += re.findall(r"[^,;\s]+", each) if several else [each]
    return items


Separated = BeforeValidator(_split)
"""Marks a list whose items can hold no comma, semicolon or space, so that `de,en` means `[de, en]`."""


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False)

    @field_validator("*")
    @classmethod
    def _not_absurd(cls, value: Any, about: ValidationInfo) -> Any:
        if isinstance(value, int) and value > LARGEST and about.field_name != "seed":
            raise ValueError(f"it should be less than {LARGEST:.0e}")
        return value


class Training(Section):
    epochs: int = Field(default=8, ge=1)
    """The most passes over the training set."""
    patience: int = Field(default=10, ge=1)
    """Stop after this many epochs with no better dev score."""
    batch_size: int = Field(default=16, ge=1)
    """Examples in one update."""
    learning_rate: float = Field(default=2e-3, gt=0, le=LARGEST)
    """Adam's highest rate. It falls to zero over the epochs."""
