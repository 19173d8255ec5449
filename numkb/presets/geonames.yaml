# The default: GeoNames, with generated questions.
pull:
  dumps: [geonames]
