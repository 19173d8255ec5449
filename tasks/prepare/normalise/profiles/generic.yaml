# Any RDF. A pattern matches a whole IRI or its last segment, in any case, and may hold * and ?.
names:
  - http://www.w3.org/2000/01/rdf-schema#label
  - http://www.w3.org/2004/02/skos/core#prefLabel
  - name
  - label
  - hasName
  - hasLabel
  - http://purl.org/dc/*/title
aliases: [altLabel, alias, alternateName, alternativeName, otherName, localName, nick]
types:
  - http://www.w3.org/1999/02/22-rdf-syntax-ns#type
  - http://www.wikidata.org/prop/direct/P31
  - instance_of
  - instanceOf
keep: ["urn:numkb:table/*#label"]  # In a table, such a column may as well be a record label.
subclasses: [subClassOf, subclass_of, "http://www.wikidata.org/prop/direct/P279"]
same_as: [sameAs, same_as, "http://www.w3.org/2002/07/owl*sameAs"]
redirects: [wikiPageRedirects]
# A quantity that is written as a node: schema.org, QUDT, OM, GoodRelations and RDF's own idiom. A geometry is alike.
quantity_values:
  - http*://schema.org/value
  - http*://qudt.org/*[/#]numericValue
  - http*://qudt.org/*[/#]value
  - http*://qudt.org/*[/#]quantityValue
  - hasNumericalValue
  - http*://www.ontology-of-units-of-measure.org/*/hasValue
  - http://purl.org/goodrelations/v1#has*Value*
  - http://www.w3.org/1999/02/22-rdf-syntax-ns#value
  - http://www.opengis.net/ont/geosparql#asWKT
quantity_units:
  - http*://schema.org/unitCode
  - http*://qudt.org/*[/#]unit
  - hasUnit
  - http*://schema.org/*currency
  - http://purl.org/goodrelations/v1#hasUnitOfMeasurement
  - http://purl.org/goodrelations/v1#hasCurrency
  - http*://schema.org/unitText
noise:
  - http://www.w3.org/2002/07/owl#*
  - http://www.w3.org/2000/01/rdf-schema#[!c]*  # All but the comment
  - http://www.w3.org/ns/prov#*
  - http://xmlns.com/foaf/0.1/*page
  - http://xmlns.com/foaf/0.1/*primaryTopic*
  - http://xmlns.com/foaf/0.1/depiction
noise_types:
  - http://www.w3.org/2002/07/owl#*
  - http://www.w3.org/2000/01/rdf-schema#Resource
languages: [en]
