"""The command that rebuilds the base model."""

from pathlib import Path

import typer

from numkb.models.trainer import Session
from numkb.tasks.pretrain.base_model.build import ENCODER, build
from numkb.tasks.pretrain.base_model.training import Schedule


def main(
    data: Path,
    work: Path,
    out: Path,
    encoder: str = ENCODER,
    epochs: int = Schedule.epochs,
    threads: int | None = None,
    mixed_precision: bool = True,
) -> None:
    """Train on the KBs and questions in DATA, keep stores and checkpoints in WORK, and write the model to OUT."""

    def progress(message: str, always: bool, share: float) -> None:
        if always:
            typer.echo(message)

    session = Session(0, progress, checkpoint_seconds=300, mixed_precision=mixed_precision, threads=threads)
    build(data, work, out, encoder, Schedule(epochs, epochs), session, typer.echo)


if __name__ == "__main__":
    typer.run(main)
