"""The `correlate` commands: train the model, and judge pairs of numbers with it."""

import os
import shlex
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from numkb.cli import label
from numkb.cli.options import DumpOption, SetOption
from numkb.cli.output import STORE, JsonOption, StoreOption, echo, echo_json, echo_table
from numkb.cli.run import all_reusable, echo_plan, launched
from numkb.correlation.step_names import EVALUATE, KB, REPORT, SLOPE
from numkb.errors import NumkbError, suggest
from numkb.storage.paths import expanded
from numkb.storage.store import Store

if TYPE_CHECKING:
    from numkb.correlation.judge import Judgement
    from numkb.correlation.marked import Marked

ModelOption = Annotated[
    str, typer.Option(metavar="VERSION", show_default=False, help="A version of train-correlation, or shipped.")
]
EXAMPLE = "The dam is 92 metres high and holds back 640 million cubic metres of water."


class _TextOrCommand(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """What does not start with a command is a text to judge."""
        valued = (["--store"], ["--model"])
        words = (at for at, word in enumerate(args) if word[:2] != "--" and args[at - 1 : at] not in valued)
        if (at := next(words, None)) is not None:
            args = [args[at], *args[:at], *args[at + 1 :]] if args[at] in self.commands else ["judge", *args]
        return super().parse_args(ctx, args)


app = typer.Typer(
    cls=_TextOrCommand,
    no_args_is_help=True,
    rich_markup_mode=None,
    subcommand_metavar='"TEXT" | COMMAND [ARGS]...',
    help="Say whether two numbers in a text rise together, move apart, or neither.",
)


@app.command()
def run(
    config: Annotated[
        str | None,
        typer.Argument(
            metavar="[PRESET|CONFIG.yaml]", help="correlation-reduced, correlation-full, or a settings file."
        ),
    ] = None,
    labels: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="More labelled sentences to learn from. Repeatable.")
    ] = None,
    dump: DumpOption = None,
    set_: SetOption = None,
    until: Annotated[str | None, typer.Option(metavar="STEP", help="Stop after this step.")] = None,
    only: Annotated[str | None, typer.Option(metavar="STEP", help="Rerun this step, and stop after it.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would run, and why.")] = False,
    store: StoreOption = STORE,
) -> None:
    """Train the model and score it; with a preset, also repeat the paper's experiments.

    The KB whose attributes are measured is --dump, or else the store's, or else GeoNames.
    """
    from numkb.runs.configure import configure
    from numkb.runs.correlation import adapted_to_store, check, record, selected

    overrides = ["kb_labels.source=dump"] * bool(dump) + (set_ or [])
    settings, opened = configure(config, dump or [], None, overrides), Store(store)
    files = [*settings.labels.files, *(str(expanded(path).absolute()) for path in labels or [])]
    settings = adapted_to_store(settings.changed({"labels.files": files}), opened)
    planned = check(settings, opened, selected(settings, until, only), load=not dry_run)
    if dry_run:
        echo_plan(planned)
        return
    if outcomes := all_reusable(planned):
        record(settings, opened, outcomes)
    else:
        outcomes = launched("correlate", opened, settings=settings, until=until, only=only)
    ran = sum(not each.reused for each in outcomes.values())
    echo(f"Ran {ran} of {len(outcomes)} steps." if ran else f"Nothing to do: all {len(outcomes)} steps are up to date.")
    for step in [each for each in (EVALUATE, SLOPE, REPORT) if each in outcomes] or list(outcomes)[-1:]:
        for table in opened.get(step, outcomes[step].version).manifest.tables:
            echo_table(table)
    if EVALUATE in outcomes:
        where = [] if store == os.environ.get("NUMKB_STORE", STORE) else ["--store", store]
        echo()
        echo("Try next:")
        for tip in [["correlate", EXAMPLE], ["show", KB if KB in outcomes else EVALUATE], ["ui"]]:
            echo(f"  numkb {shlex.join(tip + where)}")


@app.command(context_settings={"ignore_unknown_options": True})
def judge(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="A sentence or paragraph, in English.")],
    json: JsonOption = False,
    model: ModelOption = "",
    store: StoreOption = STORE,
) -> None:
    """Judge the two numbers between **, or with no marks every pair. The word judge may be left out."""
    from numkb.correlation.pairing import checked_pairs

    if options := [word for word in text if word.startswith("--")]:
        raise NumkbError(f"There is no option {options[0]}. {suggest(options[0], ['--json', '--model', '--store'])}")
    if text[0].isalpha() and not any(map(str.isdigit, "".join(text))):
        raise NumkbError(f"There is no command {text[0]!r}. {suggest(text[0], _COMMANDS)}")
    pairs, shown = checked_pairs(" ".join(text)), None
    for judgement in _judged(store, model, pairs):
        if json:
            echo_json(asdict(judgement))
            continue
        if len(pairs) > 1 and (sentence := judgement.text.replace("**", "")) != shown:
            echo(shown := sentence)
        echo("  " * (len(pairs) > 1) + _line(judgement))


def _judged(store: str, model: str, pairs: list["Marked"]) -> list["Judgement"]:
    from numkb.correlation.judge import Judge

    return Judge(Store(store), model)(pairs)


def _line(judgement: "Judgement") -> str:
    chances = sorted(judgement.probabilities.items(), key=lambda each: -each[1])
    slope = "" if judgement.slope is None else f"; slope about {judgement.slope:+.1f}"
    listed = ", ".join(f"{label} {chance:.2f}" for label, chance in chances)
    return f"{' and '.join(judgement.numbers)}: {judgement.label} ({listed}{slope})"


@app.command()
def predict(
    file: Annotated[Path, typer.Argument(help="JSON Lines or CSV. Only text and id are read.")],
    model: ModelOption = "",
    store: StoreOption = STORE,
) -> None:
    """Print a JSON line for each row, with its label and probabilities.

    A row with no marks and several pairs gets its first pair's, and all of them under `pairs`.
    """
    from numkb.correlation.pairing import read_pairs

    rows = read_pairs(file)
    judged = map(asdict, _judged(store, model, [pair for _, pairs in rows for pair in pairs]))
    for id_, pairs in rows:
        own = list(islice(judged, len(pairs)))
        echo_json({"id": id_, **own[0], **({"pairs": own} if len(own) > 1 else {})})


for command in label.COMMANDS:
    app.command()(command)
_COMMANDS = [each.__name__ for each in (run, predict, *label.COMMANDS)]
