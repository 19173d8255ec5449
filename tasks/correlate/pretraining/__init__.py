"""The numeric pretraining of GeMM and GenBERT."""
