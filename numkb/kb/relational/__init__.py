"""A KB seen as tables, a class to each, and the queries that the base model writes over them."""
