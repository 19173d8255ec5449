"""The steps that train on questions, and score the result."""
