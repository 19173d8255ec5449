"""The settings of the base model: using it as the planner, and rebuilding it."""

# ruff: noqa: RUF012 (pydantic copies the defaults)

from pydantic import Field

from numkb.config.secrets import Address
from numkb.config.section import LARGEST, Section, Training


class BaseModelSettings(Section):
    path: str | None = None
    """The folder of a base model, as `numkb train-base` makes. Empty means the one that ships with numkb."""


class BaseTrainingSettings(Training):
    files: list[Address] = [
        "https://github.com/hyukkyukang/text2SQL/archive/999f5e467a3c2a263533f1dfa3d0106a18d343d1.zip",
        "https://raw.githubusercontent.com/ygan/Spider-Syn/0b996a57b7e329c14c300a8fb13661da128a9ddc/Spider-Syn/train_spider.json",
    ]
    """Files, folders, zip archives or URLs that hold `train_spider.json` and the SQLite files that it asks about."""
    written: int | None = Field(default=None, ge=0)
    """The most model-written KBs to use in each split. Empty means all."""
    encoder: str = "sentence-transformers/all-MiniLM-L12-v2"
    """A BERT model on the Hugging Face Hub, or a folder that holds one. With a GPU, take a larger one."""
    learning_rate: float = Field(default=8e-4, gt=0, le=LARGEST)
    """Adam's highest rate, of which the encoder gets a fifth. It falls to zero over the epochs."""
