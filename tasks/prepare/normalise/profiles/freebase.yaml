extends: generic
names: [type.object.name]
aliases: [common.topic.alias]
types: [type.object.type]
# Noise is the schema, the upkeep of the database, and links to pages and files. What a topic is notable as, is about or
# is pictured in is a fact, and so is what Freebase knows of units and words.
keep: [freebase.unit_profile.*, freebase.linguistic_hint.*]
noise:
  - http://rdf.freebase.com/key/*
  - type.*
  - common.topic.article
  - common.topic.properties
  - common.topic.social_media_presence
  - common.topic.*web*
  - common.notable_for.display_name
  - common.notable_for.predicate
  - common.document.*
  - common.image.*
  - common.webpage.*
  - common.resource.*
  - common.licensed_object.*
  - freebase.*
  - dataworld.*
  - pipeline.*
noise_types: [common.topic, type.object, base.type_ontology.*, base.ontologies.*, base.tagit.*, user.*]
unnamed_are_mediators: true
never_mediator_types: [common.topic]
# The dump's numbers carry no unit. These follow Freebase's schema (CC BY 2.5); the last match counts.
units:
  # Lengths
  '*height*_meters': meter
  '*length*_meters': meter
  '*.depth_meters': meter
  '*.diameter_meters': meter
  '*.draft_meters': meter
  '*.beam_meters': meter
  '*.width_meters': meter
  '*elevation_in_meters': meter
  '*altitude_m': meter
  automotive.body_style.turning_circle_m: meter
  boats.ship_class.length_overall_m: meter
  '*_mm': millimeter
  '*_km': kilometer
  '*[._]elevation': meter
  '*altitude': meter
  amusement_parks.ride.drop: meter
  amusement_parks.ride.height*: meter
  amusement_parks.roller_coaster.track_length: meter
  architecture.lighthouse.focal_height_of_light: meter
  automotive.cargo_bed.*: meter
  aviation.aircraft_model.wingspan: meter
  aviation.airport_runway.length: meter
  aviation.airport_runway.width: meter
  boats.ship.beam: meter
  boats.ship.draught: meter
  boats.ship.length_*: meter
  fictional_universe.fictional_character.height: meter
  geography.body_of_water.*depth: meter
  geography.glacier.thickness: meter
  geography.mountain.prominence: meter
  geography.waterfall.*height: meter
  meteorology.*.wave_height: meter
  meteorology.*_storm_surge: meter
  rail.locomotive_class.height: meter
  rail.locomotive_class.length: meter
  rail.locomotive_class.width: meter
  spaceflight.rocket_engine.diameter: meter
  spaceflight.rocket_engine.height: meter
  sports.boxer.reach: meter
  transportation.bridge.clearance_below: meter
  transportation.bridge.longest_span: meter
  transportation.bridge.total_length: meter
  transportation.bridge.width: meter
  astronomy.orbital_relationship.*apsis: kilometer
  astronomy.orbital_relationship.semi_major_axis: kilometer
  aviation.aircraft_model.range: kilometer
  geography.*length: kilometer
  geography.*width: kilometer
  rail.railway.length: kilometer
  spaceflight.satellite.altitude: kilometer
  transportation.road.length: kilometer
  transportation.transit_system_length.length: kilometer
  automotive.trim_level.*room: millimeter
  automotive.trim_level.*_track: millimeter
  automotive.trim_level.ground_clearance: millimeter
  automotive.trim_level.height: millimeter
  automotive.trim_level.length: millimeter
  automotive.trim_level.wheelbase: millimeter
  automotive.trim_level.width: millimeter
  digicams.*_focal_length: millimeter
  digicams.camera_dimensions.*: millimeter
  digicams.camera_sensor_size.*_size: millimeter
  engineering.battery_size.diameter: millimeter
  engineering.battery_size.height: millimeter
  engineering.battery_size.length: millimeter
  engineering.piston_engine.cylinder_bore: millimeter
  engineering.piston_engine.piston_stroke: millimeter
  rail.*gauge*width: millimeter
  book.book_edition.height: centimeter
  people.human_measurement.measurement: centimeter
  skiing.yearly_snowfall.snowfall: centimeter
  chemistry.chemical_element.*_radius: picometer
  automotive.body_style.*room*: inch
  automotive.body_style.*_track: inch
  automotive.body_style.exterior_*: inch
  automotive.body_style.wheelbase: inch
  american_football.*_statistics.longest*: yard
  american_football.*_statistics.yards: yard
  sports.golf_course.length: yard
  astronomy.celestial_object.cosmological_distance: parsec
  # Areas and volumes
  '*.area': kilometer ** 2
  geography.*_area: kilometer ** 2
  skiing.ski_area.skiable_area: kilometer ** 2
  location.location.area_*: kilometer ** 2
  '*square_meters': meter ** 2
  '*_m_2': meter ** 2
  '*cubic_meters': meter ** 3
  automotive.trim_level.*_volume: meter ** 3
  aviation.aircraft_model.cargo_capacity: meter ** 3
  automotive.engine.size_in_liters: liter
  engineering.piston_engine.capacity: liter
  geography.river.discharge: meter ** 3 / second
  geography.waterfall.flow_rate: meter ** 3 / second
  # Masses
  '*_kg': kilogram
  automotive.trim_level.weight: kilogram
  aviation.cargo_by_year.weight: kilogram
  engineering.*.mass: kilogram
  fictional_universe.fictional_character.weight: kilogram
  spaceflight.*mass: kilogram
  astronomy.meteorite.meteorite_mass: gram
  digicams.digital_camera.weight: gram
  food.nutrition_fact.quantity: gram
  boats.ship*.displacement*: metric_ton
  measurement_unit.dated_metric_ton.number: metric_ton
  rail.locomotive_class.weight: metric_ton
  chemistry.atomic_mass.mass: dalton
  chemistry.chemical_compound.average_molar_mass: gram / mole
  # Times and speeds
  amusement_parks.ride.duration: second
  chemistry.isotope.half_life: second
  music.*.length: second
  spaceflight.rocket_stage.burn_time: second
  tv.video.duration: second
  '*_minutes': minute
  broadcast.podcast_feed.average_media_length: minute
  film.film_cut.runtime: minute
  food.recipe.*_time: minute
  spaceflight.satellite.orbit_period: minute
  tv.tv_program.episode_running_time: minute
  time.time_zone.*offset*: hour
  astronomy.orbital_relationship.orbital_period: day
  '*_speed': kilometer / hour
  '*_km_h': kilometer / hour
  '*_kmph': kilometer / hour
  meteorology.tropical_cyclone.highest_winds: kilometer / hour
  astronomy.orbital_relationship.mean_orbital_speed: kilometer / second
  '*_knots': knot
  # Others
  '*.abv': percent
  '*percentage': percent
  education.acceptance_rate.rate: percent
  food.beer.alcohol_content: percent
  government.general_election.turnout: percent
  measurement_unit.dated_percentage.rate: percent
  '*.percent_*': percent
  wine.wine.percentage_alcohol: percent
  chemistry.*.boiling_point: degree_Celsius
  chemistry.*.melting_point: degree_Celsius
  chemistry.*_point_temperature: degree_Celsius
  '*_temp_c': degree_Celsius
  astronomy.star.temperature_k: kelvin
  engineering.*voltage: volt
  spaceflight.rocket_*.thrust*: newton
  '*.power_kw': kilowatt
  engineering.engine.power: kilowatt
  measurement_unit.dated_kilowatt_hour.number: kilowatt_hour
