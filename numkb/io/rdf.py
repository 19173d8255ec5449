"""IRIs that several steps share, and the spellings of Freebase's ids."""

import re

XSD = "http://www.w3.org/2001/XMLSchema#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
STRING = f"{XSD}string"
LANG_STRING = f"{RDF}langString"
FREEBASE = "http://rdf.freebase.com/ns/"
WIKIBASE = "http://wikiba.se/ontology#"
PROP = "http://www.wikidata.org/prop/"
WDT = f"{PROP}direct/"

FREEBASE_PREFIX = (
    r"^(?:https?://(?:rdf\.(?:freebase|basekb)\.com/ns|(?:www\.)?freebase\.com)/|www\.freebase\.com/|ns:|fb:|/)"
)
"""What the dump's variants put in front of an id."""
MID = r"[mg][./][0-9a-z_]+"


def canonical(iri: str) -> str:
    """An IRI as a user may write it (in angle brackets, or as a short Freebase id), in the form that is stored."""
    iri = iri.strip()
    if iri.startswith("<") and iri.endswith(">"):
        iri = iri[1:-1]
    short = re.sub(FREEBASE_PREFIX, "", iri)
    return FREEBASE + short.replace("/", ".") if re.fullmatch(MID, short) else iri
