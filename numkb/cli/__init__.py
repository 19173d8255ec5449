"""The command line. Results go to standard output; progress and errors go to standard error."""

import atexit
import gc
import logging
import os
import re
import sys
from importlib import metadata
from typing import Annotated

import typer

from numkb.cli import (
    ask,
    correlate,
    doctor,
    export,
    inspect,
    manage,
    reproduce,
    retrieve,
    run,
    score,
    serve,
    train_base,
    values,
    web,
)
from numkb.cli.output import echo
from numkb.errors import NumkbError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    run.run,
    ask.ask,
    web.web,
    ask.predict,
    score.score,
    retrieve.retrieve,
    inspect.ls,
    inspect.show,
    inspect.path,
    values.values,
    values.suspects,
    reproduce.reproduce,
    train_base.train_base,
    export.export,
    manage.card,
    manage.promote,
    manage.diff,
    manage.verify,
    manage.gc,
    serve.ui,
    serve.serve,
    doctor.doctor,
    doctor.install_faiss_gpu,
):
    app.command()(command)
app.add_typer(correlate.app, name="correlate")


def _version(wanted: bool) -> None:
    if wanted:
        echo(f"numkb {metadata.version('numkb')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    store: Annotated[str | None, typer.Option(hidden=True)] = None,
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """From a knowledge base dump to a model that answers numeric questions. Start with: numkb run"""
    if store:
        os.environ["NUMKB_STORE"] = store
    if context.invoked_subcommand in ("ask", "web", "predict", "score", "retrieve"):
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # On a busy machine, threads that spin slow each answer.
        gc.set_threshold(100_000)  # Torch and the model are a million objects that stay, and are slow to walk through.
        atexit.register(gc.freeze)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log = logging.getLogger("numkb")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app(prog_name="numkb")
    except NumkbError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        if error.errno is None:
            raise
        sys.exit(f"error: {error.filename or 'the system says'}: {error.strerror}.")
    except UnicodeEncodeError as error:  # Python keeps a name's stray bytes as surrogates, which no JSON can hold.
        if "surrogates" not in error.reason:
            raise
        near = error.object[max(0, error.start - 20) : error.end + 8]
        sys.exit(f"error: a name or a setting is not UTF-8, near {near!a}. Rename the file, or type the text again.")
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not re.search("(allocate|not enough|out of) memory", str(error)):
            raise
        cause = str(error).partition("\n")[0].rstrip(".") or "an allocation failed"
        sys.exit(
            f"error: memory ran out ({cause:.200}). Lower the sizes that you set, a batch_size or runtime.workers. "
            "Finished steps are kept."
        )
