"""The `embed-schema` and `embed-questions` steps."""

from dataclasses import asdict

import numpy as np
import polars as pl
from safetensors.numpy import save_file

from numkb.engine.context import Context
from numkb.io.faiss_indexes import write_vectors
from numkb.kb.catalogue import Catalogue
from numkb.kb.embedder import Embedder
from numkb.kb.vectors import VECTORS
from numkb.storage.manifest import Report
from numkb.storage.tables import parts, read_table


def embedder_of(context: Context) -> Embedder:
    return Embedder(context.external["encoder"], context.store, context.settings.runtime.device, context.progress)


def embed_schema(context: Context) -> Report:
    catalogue, embedder = Catalogue(context.inputs["normalise"]), embedder_of(context)
    name, domain = pl.col("name"), pl.col("domain")
    attributes = catalogue.attributes.join(_holders(catalogue), on="id", how="left", maintain_order="left")
    holder = pl.when(domain != "").then(domain).otherwise("holders")
    texts = {
        "relations": catalogue.relations.select((domain + " " + name).str.strip_chars()),
        "attributes": attributes.select(pl.coalesce(name + " of " + holder, name)),
        "types": catalogue.types.select(name),
    }
    vectors = {kind: embedder.encode(column.to_series().to_list())[0] for kind, column in texts.items()}
    save_file(vectors, context.out / VECTORS)
    for kind, rows in vectors.items():
        write_vectors(context.out / f"{kind}.faiss", rows)
    counts = {kind: len(rows) for kind, rows in vectors.items()}
    return Report(counts={**counts, "width": vectors["types"].shape[1]}, details={"encoder": asdict(embedder.source)})


def _holders(catalogue: Catalogue) -> pl.DataFrame:
    """The two commonest types that have each attribute, so that "largest city" comes near "population of city".

    The first part of the entities is a fair sample, since they are in the order of a hash.
    """
    entities, values = (parts(catalogue.version / table)[0] for table in ("entities", "values"))
    typed = read_table(entities, ["id", "types"]).explode("types", empty_as_null=False)
    pairs = read_table(values, ["entity", "attribute"]).join(typed, left_on="entity", right_on="id")
    counted = pairs.group_by("attribute", "types").len().join(catalogue.types, left_on="types", right_on="id")
    ranked = counted.sort("len", "types", descending=[True, False])
    return ranked.group_by(id="attribute").agg(holders=pl.col("name").head(2).str.join(" or "))


def embed_questions(context: Context) -> Report:
    texts = read_table(context.inputs["questions"] / "questions.parquet", ["question"])["question"].to_list()
    sentences, tokens = embedder_of(context).encode(texts)
    lengths = np.array([len(each) for each in tokens])
    save_file({"sentences": sentences, "tokens": np.concatenate(tokens), "lengths": lengths}, context.out / VECTORS)
    return Report(counts={"questions": len(texts), "tokens": int(lengths.sum())})
