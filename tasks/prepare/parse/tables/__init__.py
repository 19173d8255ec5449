"""Tables as a KB: a row is an entity, a table a class, a column a property, and a foreign key a relation."""
