"""The steps that train on the KB alone."""
