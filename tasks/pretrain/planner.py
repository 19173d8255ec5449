"""The `pretrain-planner` step: the planner comes pretrained, as the base model."""

import shutil

from numkb.engine.context import Context
from numkb.storage.manifest import Report


def copy_base_model(context: Context) -> Report:
    """The store keeps a copy, so that its models answer as they did when numkb ships other weights."""
    for path in context.external["base_model"]:
        shutil.copyfile(path, context.out / path.name)
    return Report(counts={"MB": round(sum(path.stat().st_size for path in context.out.iterdir()) / 1e6, 1)})
