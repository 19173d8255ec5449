"""The commands that build a labelled set for `correlate`. They work on files, and leave the store alone."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from numkb.cli.output import STORE, JsonOption, StoreOption, echo, echo_json, echo_table
from numkb.errors import NumkbError, raise_all
from numkb.storage.manifest import Table
from numkb.storage.paths import expanded

THRESHOLD = 0.8
ThresholdOption = Annotated[
    float, typer.Option(min=0, max=1, metavar="SHARE", help="The share of right answers that qualifies a labeller.")
]
FolderOption = Annotated[Path, typer.Option(metavar="DIR", callback=expanded, help="A new or empty folder.")]


def sentences(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Plain text, JSON Lines, WikiConvert or a Wikipedia dump.")
    ],
    out: FolderOption = Path("labelling/sentences"),
    measurements: Annotated[int, typer.Option(min=0, metavar="N", help="Sentences with two measurements.")] = 1000,
    quantities: Annotated[int, typer.Option(min=0, metavar="N", help="Others, with any two quantities.")] = 1000,
    seed: Annotated[int, typer.Option(metavar="N", help="Chooses the sample.")] = 0,
    skip: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="An earlier sheet, to leave out. Repeatable.")
    ] = None,
    store: StoreOption = STORE,
) -> None:
    """Pick sentences with two numbers from text, and write them out for labelling."""
    from numkb.correlation.labelling.corpus import read_sentences
    from numkb.correlation.labelling.handouts import check_free, hand_out_sentences
    from numkb.correlation.labelling.selection import MEASUREMENTS, QUANTITIES, select
    from numkb.correlation.marked import read_unlabelled

    _check_present(files, skip)
    check_free(out)
    sent = {row.marked.text for path in skip or [] for row in read_unlabelled(path)}
    read = (sentence for path in files for sentence in read_sentences(path))
    selection = select(read, {MEASUREMENTS: measurements, QUANTITIES: quantities}, seed, sent)
    counts = [(kind, count, len(selection.chosen.get(kind, []))) for kind, count in selection.counts.most_common()]
    echo_table(Table(title="", columns=["sentences", "read", "chosen"], rows=counts))
    if not (chosen := sorted(each for pool in selection.chosen.values() for each in pool)):
        raise NumkbError(f"No sentence of {', '.join(map(str, files))} was chosen. Give more text, in English.")
    hand_out_sentences(out, "sentences", [(each.marked, each.page_id) for each in chosen])
    _say_next(out, "sentences", "labels FILE...")


def qualify(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE...]", help="Filled-in tests. With none, the test is written.")
    ] = None,
    out: FolderOption = Path("labelling/qualification"),
    threshold: ThresholdOption = THRESHOLD,
    store: StoreOption = STORE,
) -> None:
    """Write the ten questions that qualify a labeller, or mark the answers."""
    from numkb.correlation.labelling.answers import read_votes
    from numkb.correlation.labelling.handouts import hand_out_sentences, procedure
    from numkb.correlation.labelling.voting import grade
    from numkb.correlation.marked import Marked

    if not files:
        hand_out_sentences(out, "qualification", [(Marked.parse(text), None) for text in procedure().qualification])
        _say_next(out, "qualification", "qualify FILE...")
        return
    _check_present(files)
    rows = [
        (each.labeller, each.answered, each.right, "yes" if each.passes(threshold) else "no")
        for each in grade(read_votes(files))
    ]
    echo_table(Table(title="", columns=["labeller", "answered", "right", "qualified"], rows=rows))


def prompts(out: FolderOption = Path("labelling/prompts"), store: StoreOption = STORE) -> None:
    """Write 60 descriptions of negative relationships, for labellers to turn into sentences."""
    from numkb.correlation.labelling.handouts import hand_out_prompts

    hand_out_prompts(out)
    _say_next(out, "prompts", "labels --negatives FILE")


def labels(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE...]", help="Filled-in sheets, or Label Studio's exports.")
    ] = None,
    negatives: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Filled-in prompts. Repeatable.")] = None,
    qualification: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Filled-in tests. Only who passed counts. Repeatable.")
    ] = None,
    threshold: ThresholdOption = THRESHOLD,
    out: Annotated[Path, typer.Option(metavar="FILE", callback=expanded, help="A new .jsonl or .csv file.")] = Path(
        "labels.jsonl"
    ),
    as_json: JsonOption = False,
    store: StoreOption = STORE,
) -> None:
    """Turn labellers' answers into a labelled file by majority vote, and report how far they agree."""
    from numkb.correlation.labelling.answers import read_negatives, read_votes
    from numkb.correlation.labelling.handouts import check_free
    from numkb.correlation.labelling.voting import decide, grade, qualified, write_labelled

    if not (files or negatives):
        raise NumkbError("Name the sheets that labellers filled in. To make one: numkb correlate sentences FILE")
    _check_present(files, negatives, qualification)
    if out.is_dir():
        raise NumkbError(f"{out} is a folder. Give --out the name of a new file.")
    check_free(out)
    votes, written = read_votes(files or []), read_negatives(negatives or [])
    failed = []
    if qualification:
        grades = grade(read_votes(qualification))
        votes, written = qualified(votes, grades, threshold), qualified(written, grades, threshold)
        failed = [each.labeller for each in grades if not each.passes(threshold)]
    outcome = decide(votes, written)
    write_labelled(out, outcome.rows)
    if as_json:
        echo_json({"counts": outcome.counts, "failed": failed, "alpha": outcome.alpha, "jackknife": outcome.jackknife})
        return
    echo_table(Table(title="", columns=["", "count"], rows=list(outcome.counts.items())))
    echo()
    if failed:
        echo(f"Left out, having failed the test: {', '.join(failed)}")
    echo(f"Krippendorff's alpha: {_figure(outcome.alpha, 2)} (the paper: 0.55)")
    echo(f"Jackknife F1: {_figure(outcome.jackknife, 1)} (the paper: 77)")
    echo(f"Wrote {out}. To train on it: numkb correlate run --labels {shlex.quote(str(out))}")


def _check_present(*lists: list[Path] | None) -> None:
    raise_all([f"There is no file {path}." for paths in lists for path in paths or [] if not path.exists()])


def _figure(value: float | None, digits: int) -> str:
    return "undefined for these votes" if value is None else f"{value:.{digits}f}"


def _say_next(folder: Path, name: str, command: str) -> None:
    echo(f"Wrote {folder}. Send each labeller {name}.csv and instructions.txt, or use label-studio.json and .xml.")
    echo(f"With their answers: numkb correlate {command}")


COMMANDS = (sentences, qualify, prompts, labels)
