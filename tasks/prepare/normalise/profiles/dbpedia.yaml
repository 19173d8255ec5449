extends: generic
noise:
  - wikiPage*
  - thumbnail
  - http://purl.org/dc/terms/subject
  - http://purl.org/linguistics/gold/hypernym
noise_types:
  - http://www.wikidata.org/entity/*
  - http://schema.org/*
  - http://www.ontologydesignpatterns.org/*
  - http://dbpedia.org/class/yago/*
  - http://umbel.org/*
mediator_iris: ['^https?://(\w+\.)?dbpedia\.org/resource/.+__.*\d$']
class_specific: true
# The ontology's plain doubles are in the standard unit of their dimension.
units:
  http://dbpedia.org/ontology/*Density: 1 / kilometer ** 2
  http://dbpedia.org/ontology/density: kilogram / meter ** 3
  http://dbpedia.org/ontology/elevation: meter
  http://dbpedia.org/ontology/m??imumElevation: meter
  http://dbpedia.org/ontology/mouthElevation: meter
  http://dbpedia.org/ontology/sourceElevation: meter
  http://dbpedia.org/ontology/prominence: meter
  http://dbpedia.org/ontology/*height: meter
  http://dbpedia.org/ontology/*length: meter
  http://dbpedia.org/ontology/*width: meter
  http://dbpedia.org/ontology/*depth: meter
  http://dbpedia.org/ontology/diameter: meter
  http://dbpedia.org/ontology/wheelbase: meter
  http://dbpedia.org/ontology/area: meter ** 2
  http://dbpedia.org/ontology/areaTotal: meter ** 2
  http://dbpedia.org/ontology/areaLand: meter ** 2
  http://dbpedia.org/ontology/areaWater: meter ** 2
  http://dbpedia.org/ontology/areaMetro: meter ** 2
  http://dbpedia.org/ontology/areaUrban: meter ** 2
  http://dbpedia.org/ontology/areaRural: meter ** 2
  http://dbpedia.org/ontology/areaOfCatchment: meter ** 2
  http://dbpedia.org/ontology/floorArea: meter ** 2
  http://dbpedia.org/ontology/watershed: meter ** 2
  http://dbpedia.org/ontology/volume: meter ** 3
  http://dbpedia.org/ontology/*discharge: meter ** 3 / second
  http://dbpedia.org/ontology/weight: gram
  http://dbpedia.org/ontology/mass: gram
  http://dbpedia.org/ontology/runtime: second
  http://dbpedia.org/ontology/*speed: kilometer / hour
  http://dbpedia.org/ontology/*temperature: kelvin
