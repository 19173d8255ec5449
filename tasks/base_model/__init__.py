"""Training the base model, and tuning it on a user's questions."""
