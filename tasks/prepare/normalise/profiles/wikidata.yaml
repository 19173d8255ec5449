extends: generic
wikibase: true
