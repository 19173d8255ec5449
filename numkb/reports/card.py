"""A model's card: its data, settings and scores, all read from the store."""

from collections.abc import Mapping

from numkb.answering.base_model.folder import CARD
from numkb.storage.aliases import aliases
from numkb.storage.lineage import MODELS, evaluation_of
from numkb.storage.manifest import Cell, Table, Version
from numkb.storage.store import Store
from numkb.text.formatting import show_setting
from numkb.text.markdown import markdown_table

KINDS = {
    "planner": "A planner, which writes a short program for an English question and runs it on the KB below.",
    "plugin": "A reasoner with the numerical plug-in. It answers with entities of the KB below, given a topic.",
    "reasoner": "A reasoner with no plug-in. It answers with entities of the KB below, given a topic.",
}
DATA = ("parse", "normalise", "questions", "compose")


def card(store: Store, model: Version) -> str:
    """As Markdown."""
    manifest, lineage = model.manifest, in_order(store.lineage(model))
    name = MODELS.get(manifest.step, "planner")
    evaluation = evaluation_of(store, model)
    data: list[list[Cell]] = [
        [step, *pair] for step in DATA if step in lineage for pair in lineage[step].manifest.counts.items()
    ]
    facts: list[list[Cell]] = [
        ["encoder", _encoder(lineage)],
        ["device", manifest.details.get("device", "none, as nothing was trained")],
        ["libraries", ", ".join(f"{library} {version}" for library, version in manifest.libraries.items())],
    ]
    tables = [
        Table(title="Aliases", columns=["alias", "when, UTC", "what", "why"], rows=_decisions(store, model)),
        *([_scores(evaluation, name)] if evaluation else []),
        lineage["pull"].manifest.tables[0].model_copy(update={"title": "Dump files"}),
        Table(title="Data", columns=["step", "what", "count"], rows=data),
        Table(title="Made with", columns=["what", "which"], rows=facts),
        Table(title="Settings", columns=["name", "value"], rows=list(settings_in(lineage).items())),
        Table(
            title="Lineage",
            columns=["step", "version", "seconds"],
            rows=[[step, each.manifest.version, round(each.manifest.seconds, 1)] for step, each in lineage.items()],
        ),
    ]
    paragraphs = [
        f"## Model card of `{model}`",
        f"{KINDS[name]} It was made on {manifest.created:%Y-%m-%d at %H:%M} UTC.",
        "Generated and composed questions are made by a program, and are easier than those that people write."
        if evaluation
        else "No run has scored it. `numkb run` does so.",
        *(_caveats(evaluation) if evaluation else []),
        *(markdown_table(table) for table in tables if table.rows),
        *("#" + (each / CARD).read_text("utf-8").strip() for each in lineage.values() if CARD in each.manifest.files),
    ]
    return "\n\n".join(paragraphs) + "\n"


def _encoder(lineage: Mapping[str, Version]) -> str:
    if "embed-schema" not in lineage:
        return "that of the base model"
    encoder = lineage["embed-schema"].manifest.details["encoder"]
    return f"{encoder['name']} at {encoder['commit'][:12]}"


def in_order(lineage: Mapping[str, Version]) -> dict[str, Version]:
    return dict(sorted(lineage.items(), key=lambda item: item[1].manifest.created))


def settings_in(lineage: Mapping[str, Version]) -> dict[str, str]:
    """All that decided these versions."""
    flat = {name: value for version in lineage.values() for name, value in version.manifest.flat_settings.items()}
    return {name: show_setting(value) for name, value in flat.items()}


def _caveats(evaluation: Version) -> list[str]:
    from numkb.reports.scoring import DEV_ONLY, is_dev_only
    from numkb.storage.tables import read_table

    return [DEV_ONLY] if is_dev_only(read_table(evaluation / "scores.parquet")) else []


def _scores(evaluation: Version, model: str) -> Table:
    from numkb.storage.tables import read_table

    rows = read_table(evaluation / "scores.parquet").filter(model=model).to_dicts()
    tested = {row["source"] for row in rows if row["split"] == "test"}
    return Table(
        title="Scores in %",
        columns=["split", "questions", "kind", "count", "Hits@1", "95 % interval", "F1"],
        rows=[
            [
                *(row[column] for column in ("split", "source", "kind", "questions")),
                round(row["hits_at_1"], 1),
                f"{row['hits_at_1_low']:.0f}–{row['hits_at_1_high']:.0f}",
                round(row["f1"], 1),
            ]
            for row in rows
            if row["split"] == "test" or row["kind"] == "all" or row["source"] not in tested
        ],
    )


def _decisions(store: Store, model: Version) -> list[list[Cell]]:
    found = []
    for name, alias in aliases(store).items():
        held = {id(alias.moves[-1]): "holds it"} | {id(each): "refused" for each in alias.refusals}
        found += [(each, name, held.get(id(each), "held it")) for each in [*alias.moves, *alias.refusals]]
    return [
        [name, f"{each.at:%Y-%m-%d %H:%M}", what, each.reason]
        for each, name, what in sorted(found, key=lambda item: item[0].at)
        if each.model == str(model)
    ]
