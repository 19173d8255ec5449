"""What people read about a run: figures, scores, model cards and the experiments' tables."""
