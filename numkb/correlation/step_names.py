"""The names under which the correlation steps keep their versions in the store."""

LABELS, WIKIPEDIA, KB = "correlation-labels", "correlation-wikipedia", "correlation-kb"
TRAIN, SLOPE, EVALUATE, REPORT = "train-correlation", "fit-slope", "evaluate-correlation", "correlation-report"
FEATURES, KB_FEATURES, TEST_FEATURES = "correlation-features", "kb-features", "test-features"
WIKIPEDIA_FEATURES = "wikipedia-features"
TEXT, UNSUPERVISED = "pretraining-text", "probe-unsupervised"
PRETRAINED = {"gemm": "pretrain-gemm", "genbert": "pretrain-genbert"}
"""The models that a step makes. The others are read from the Hub."""
