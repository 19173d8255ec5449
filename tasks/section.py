"""What the groups of settings have in common."""

from pydantic import BaseModel, ConfigDict, Field


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False)


class Training(Section):
    epochs: int = Field(default=8, ge=1)
    """The most passes over the training set."""
    patience: int = Field(default=10, ge=1)
    """Stop after this many epochs with no better dev score."""
    batch_size: int = Field(default=16, ge=1)
    """Examples in one update."""
    learning_rate: float = Field(default=2e-3, gt=0)
    """Adam's highest rate. It falls to zero over the epochs."""
