"""What a reply says of a query, besides its answer."""
