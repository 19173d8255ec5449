"""The `correlation-wikipedia` step. numkb ships the labels of the real-text dev and test sets, but not their text."""

from numkb.correlation.marked import Marked, read_each
from numkb.engine.context import Context
from numkb.errors import NumkbError
from numkb.storage.manifest import Report
from numkb.tasks.correlate.labels import census, fingerprint, shipped_labels
from numkb.tasks.correlate.tables import SENTENCES, SENTENCES_FILE, write_rows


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
            f"labels.wikipedia: {context.settings.labels.wikipedia} lacks {len(lost)} of the {len(labels)} labelled "
            f"sentences, such as one of page {lost[0]['page_id']}. Name the folder that has them all, or none."
        )
    rows = []
    for row in labels:
        first, second = ((int(row[f"{each}_start"]), int(row[f"{each}_end"])) for each in ("first", "second"))
        text = str(Marked(texts[row["sha256"]], first, second))
        rows.append(
            row | {"source": "wikipedia", "group": row["page_id"], "text": text, "sought": row["found"] == "sought"}
        )
    table = write_rows(context.out / SENTENCES_FILE, rows, SENTENCES)
    counts = {"sentences": len(rows), "negatives sought on purpose": int(table["sought"].sum())}
    return Report(counts=counts, tables=[census(table)])
