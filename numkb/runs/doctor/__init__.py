"""What `numkb doctor` checks."""
