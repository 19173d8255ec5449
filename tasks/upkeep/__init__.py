"""Looking after a store: checking it, comparing its versions, and clearing out what nothing needs."""
