# For `numkb correlate run`: the paper's experiments at a size that a CPU finishes. GeMM and GenBERT are reduced.
# Add --set labels.wikipedia=FOLDER to score on real text, or --set pretraining.text=FILE.
probing:
  models: [genbert, gemm, roberta, bart]
finetuning:
  models: [gemm, roberta]
  percents: [1, 4, 10]
  seeds: 1
  epochs: 3
  batch_size: 8
  dev: 100
unsupervised:
  enabled: true
  values: 4
