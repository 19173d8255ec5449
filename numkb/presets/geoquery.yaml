# GeoQuery, built from its pinned public files.
pull:
  dumps: [geoquery]
questions:
  path: geoquery
