"""The `correlation-wikipedia` step. numkb ships the labels of the sets of real text, but not their text."""

from numkb.correlation.labelling.agreement import jackknife_f1, krippendorff_alpha, majority
from numkb.correlation.marked import Marked, read_each
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.storage.manifest import Report
from numkb.tasks.correlate.labels import RANDOM, census, fingerprint, shipped_labels
from numkb.tasks.correlate.tables import SENTENCES, SENTENCES_FILE, write_rows

VOTES = {"-": "negative", "0": "neutral", "+": "positive"}


def resolve(context: Context) -> Report:
    labels = shipped_labels(context)
    pool = (
        text
        for path in context.external["wikipedia_text"]
        for text in read_each(path, lambda row, _: row.needed("text"))
    )
    texts = {fingerprint(text): text for text in pool}
    if lost := [row for row in labels if row["sha256"] not in texts]:
        raise NumkbError(
            f"labels.wikipedia: {context.settings.labels.wikipedia} lacks {len(lost):,} of the {len(labels):,} "
            f"labelled sentences, such as one of page {lost[0]['page_id']}. Name the folder that has them all, or none."
        )
    rows, units = [], []
    for row in labels:
        votes = [VOTES[each] for each in row["votes"]]
        units += [votes] * (row["source"] == RANDOM)
        if label := majority(votes):
            first, second = ((int(row[f"{each}_start"]), int(row[f"{each}_end"])) for each in ("first", "second"))
            text, sought = str(Marked(texts[row["sha256"]], first, second)), row.get("found") == "sought"
            rows.append(row | {"group": row["page_id"], "text": text, "label": label, "sought": sought})
    table = write_rows(context.out / SENTENCES_FILE, rows, SENTENCES)
    counts: dict[str, float] = {"sentences": len(rows), "dropped as tied": len(labels) - len(rows)}
    counts["negatives sought on purpose"] = int(table["sought"].sum())
    counts["Krippendorff's alpha"] = round(krippendorff_alpha(units) or 0, 2)
    counts["jackknife F1"] = round(jackknife_f1(units) or 0, 1)
    return Report(counts=counts, tables=[census(table)])
