# Any RDF. A pattern matches a whole IRI or its last segment, in any case, and may hold * and ?.
names:
  - http://www.w3.org/2000/01/rdf-schema#label
  - http://www.w3.org/2004/02/skos/core#prefLabel
  - name
  - label
aliases: [altLabel, alias, alternateName, alternativeName, otherName, localName, nick]
types:
  - http://www.w3.org/1999/02/22-rdf-syntax-ns#type
  - http://www.wikidata.org/prop/direct/P31
  - instance_of
  - instanceOf
noise:
  - http://www.w3.org/2002/07/owl#*
  - http://www.w3.org/2000/01/rdf-schema#*
  - http://www.w3.org/ns/prov#*
  - http://xmlns.com/foaf/0.1/*page
  - http://xmlns.com/foaf/0.1/*primaryTopic*
  - http://xmlns.com/foaf/0.1/depiction
noise_types:
  - http://www.w3.org/2002/07/owl#*
  - http://www.w3.org/2000/01/rdf-schema#Resource
languages: [en]
