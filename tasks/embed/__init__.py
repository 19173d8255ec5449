"""The frozen text encoder, and the steps that store its vectors."""
