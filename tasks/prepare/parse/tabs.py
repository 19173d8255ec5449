"""Parses a block of delimited triples: FastRDFStore's file, Freebase's prefixed dumps, MetaQA's and KGTK's files."""

import polars as pl
import pyarrow as pa

from numkb.io.rdf import FREEBASE, FREEBASE_PREFIX, MID, RDF, RDFS, STRING, XSD
from numkb.io.times import SPELT_DATE, UNTYPED_DATE, UNTYPED_DURATION
from numkb.storage.tables import TRIPLES
from numkb.tasks.prepare.parse.dialect import Dialect
from numkb.tasks.prepare.parse.kgtk import from_kgtk
from numkb.tasks.prepare.parse.lines import KEPT_TEXT, Parsed, parse_lines

_KNOWN_PREFIXES = {"xsd:": XSD, "rdf:": RDF, "rdfs:": RDFS}
_HEADER = r"(?i)^(subject|head|source|s|h)\t(predicate|relation|property|p|r)\t(object|tail|target|value|o|t)$"
_RDF_LITERAL = r'^"(?:[^"\\]|\\.)*"(?:@[\w-]+|\^\^\S+)?$'
_NUMBER_OR_DATE = r"^[-+−]?[\d.,:/-]*\d[\d.,:/TZ+-]*(?:[eE][-+]?\d+)?$|^[-+−]?\d[\d.,]* \S{1,8}$|^(?:true|false)$"
_NAMING = r"(?i)(?:^|[/#.:_ ])(?:name|label|alias|title|description|comment)>?$"
_TYPING = r"(?:type[./]object[./]type|[#:]type|^type|expected_type|property[./]schema)>?$"


def parse_tabs(block: bytearray, dialect: Dialect) -> Parsed:
    """A field is an IRI, a prefixed name, a quoted literal or bare text.

    A bare object is a node unless it looks like a number or date, or its predicate gives a name. In Freebase's
    files it is a node only if it is a MID or a type.
    """
    lines = _in_tabs(_lines(block), dialect)
    text, subject, predicate, object_ = pl.col("text"), pl.col("subject"), pl.col("predicate"), pl.col("object")
    table = (
        lines.filter(~text.str.contains(rf"^\s*(#|@prefix|@base|$)|{_HEADER}") | pl.col("invalid"))
        .with_columns(
            _unquoted(text).str.splitn("\t", 3).struct.rename_fields(["subject", "predicate", "object"]).struct.unnest()
        )
        .with_columns(subject.str.strip_chars(), predicate.str.strip_chars())
        .with_columns(object_.str.replace(r"\.\s*$" if dialect.prefixes else r"\t\.\s*$", "").str.strip_chars())
        .with_columns(object_.str.replace(r'^([<"].*[>"](?:@[\w-]+)?) ?\.$', "$1"))
        .with_columns(quoted=object_.str.contains(_RDF_LITERAL))
    )
    three = (subject != "") & (predicate != "") & (object_ != "") & (pl.col("quoted") | ~object_.str.contains("\t"))
    fault = pl.when("invalid").then(pl.lit("Invalid UTF-8")).when(~three.fill_null(False))
    table = table.with_columns(reason=fault.then(pl.lit("Not three tab-separated fields")))
    rejected = table.drop_nulls("reason").select("line", "reason", text.str.head(KEPT_TEXT)).rows()
    table = table.filter(pl.col("reason").is_null())

    if dialect.syntax == "kgtk":
        return Parsed(from_kgtk(table).to_arrow().cast(TRIPLES), lines.height, rejected)
    prefixes = _KNOWN_PREFIXES | dict(dialect.prefixes)
    bracketed = object_.str.contains(rf"^<.*>$|^(?:_:|{'|'.join(map(pl.escape_regex, prefixes))})")
    bracketed &= ~object_.str.contains(" ")
    if dialect.freebase:
        several = object_.str.contains(f"^(?:{FREEBASE_PREFIX[1:]}?{MID}(?: +|$)){{2,}}$")  # As in FB2M.
        if not (listed := table.filter(several)).is_empty():
            listed = listed.with_columns(object_.str.extract_all(r"\S+")).explode("object", empty_as_null=False)
            table = pl.concat([table.filter(~several), listed])
        is_node = object_.str.replace(FREEBASE_PREFIX, "").str.contains(f"^{MID}$") | predicate.str.contains(_TYPING)
    else:
        table = table.with_columns(pl.col("subject", "predicate", "object").str.normalize("NFC"))
        is_value = object_.str.contains(f"{_NUMBER_OR_DATE}|{SPELT_DATE}|{UNTYPED_DATE}|{UNTYPED_DURATION}")
        is_node = (~is_value | dialect.numeric_ids) & ~predicate.str.contains(_NAMING)
    is_node = ~pl.col("quoted") & (is_node | bracketed)
    literals, refused = _quoted_literals(table.filter("quoted"), prefixes)
    triples = (
        table.join(literals, on="line", how="left", maintain_order="left")
        .filter(~pl.col("quoted") | pl.col("literal").is_not_null())
        .select(
            _node(subject, prefixes),
            _node(predicate, prefixes),
            object=pl.when(is_node).then(_node(object_, prefixes)).otherwise(pl.coalesce("literal", "object")),
            datatype=pl.when(~is_node).then(pl.col("datatype").fill_null(STRING)),
            language=pl.col("language"),
        )
    )
    return Parsed(triples.to_arrow().cast(TRIPLES), lines.height, sorted(rejected + refused))


def lengthen_freebase(triples: pa.Table) -> pa.Table:
    """Write `m.0abc`, `/m/0abc`, `ns:m.0abc` and their like as the IRIs of the Freebase dump."""

    def full(column: pl.Expr) -> pl.Expr:
        short = column.str.replace(FREEBASE_PREFIX, "")
        foreign = short.str.contains(r"^[A-Za-z_][\w+.-]*:")
        return pl.when(foreign).then(column).otherwise(FREEBASE + short.str.replace_all("/", ".", literal=True))

    table = pl.DataFrame(triples.cast(TRIPLES)).with_columns(
        subject=full(pl.col("subject")),
        predicate=full(pl.col("predicate")),
        object=pl.when(pl.col("datatype").is_null()).then(full(pl.col("object"))).otherwise("object"),
    )
    return table.to_arrow().cast(TRIPLES)


def _lines(block: bytearray) -> pl.DataFrame:
    raw = bytes(block).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        raw.decode()
        invalid = pl.lit(False)
    except UnicodeDecodeError:
        raw = raw.decode(errors="replace").encode()
        invalid = pl.col("text").str.contains("\ufffd")
    lines = pl.read_lines(raw, name="text", row_index_name="line", row_index_offset=1)
    return lines.with_columns(pl.col("text").str.strip_prefix("\ufeff"), invalid=invalid)


def _in_tabs(lines: pl.DataFrame, dialect: Dialect) -> pl.DataFrame:
    """Each line as subject, predicate and object between tabs. The header becomes an empty line."""
    if dialect.delimiter == "\t" and not dialect.header:
        return lines
    text = pl.col("text").str.strip_chars_end(dialect.delimiter)
    if dialect.delimiter in "\t|":
        cells = text.str.split(dialect.delimiter)
    else:
        cells = text.str.extract_all(rf'(?:\s*"(?:[^"]|"")*"\s*|[^{dialect.delimiter}]*)(?:{dialect.delimiter}|$)')
        unquoted = pl.element().str.strip_suffix(dialect.delimiter).str.replace(r'^\s*"(.*)"\s*$', "$1")
        cells = cells.list.eval(unquoted.str.replace_all('""', '"', literal=True))
    titles = "\t".join(dialect.header).rstrip("\t")
    is_header = cells.list.eval(pl.element().str.strip_chars(' "')).list.join("\t") == titles
    if dialect.columns:
        fits = cells.list.len() <= len(dialect.header)
        cells = pl.when(fits).then(cells.list.gather(list(dialect.columns), null_on_oob=True)).otherwise(cells)
    joined = pl.when(text.str.starts_with("#")).then(text).otherwise(cells.list.join("\t"))
    return lines.with_columns(text=pl.when(is_header).then(pl.lit("")).otherwise(joined))


def _unquoted(text: pl.Expr) -> pl.Expr:
    """A spreadsheet may quote every field. No subject is a literal, so a quoted one gives that away."""
    bare = text.str.replace_all(r'(^|\t)"((?:[^"\t]|"")*)"', "${1}${2}").str.replace_all('""', '"', literal=True)
    return pl.when(text.str.starts_with('"')).then(bare).otherwise(text)


def _node(column: pl.Expr, prefixes: dict[str, str]) -> pl.Expr:
    result = column.str.replace("^<(.*)>$", "$1")
    for prefix, iri in prefixes.items():
        result = pl.when(column.str.starts_with(prefix)).then(iri + column.str.strip_prefix(prefix)).otherwise(result)
    return result.alias(column.meta.output_name())


def _quoted_literals(table: pl.DataFrame, prefixes: dict[str, str]) -> tuple[pl.DataFrame, list[tuple[int, str, str]]]:
    """Have the N-Triples parser decode them, with the line number standing in as the subject."""
    parts = table.with_columns(pl.col("object").str.extract_groups(r'^(?<body>.*")(?:\^\^(?<type>[^"]+)|(?<tag>.*))$'))
    parts = parts.unnest("object")
    suffix = pl.coalesce("^^<" + _node(pl.col("type"), prefixes) + ">", "tag")
    statements = parts.select(pl.format("<n:{}> <n:p> {}{} .\n", "line", "body", suffix).str.join()).item()
    parsed = parse_lines(bytearray(statements.encode()), strict=False, quads=False)
    literals = pl.DataFrame(parsed.triples.cast(TRIPLES)).select(
        "datatype", "language", line=pl.col("subject").str.slice(2).cast(table["line"].dtype), literal="object"
    )
    refused = [(table["line"][at - 1], reason, table["text"][at - 1][:KEPT_TEXT]) for at, reason, _ in parsed.rejected]
    return literals, refused
