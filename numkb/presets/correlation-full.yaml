# For `numkb correlate run`: the paper's experiments, with pretraining of the authors' size. It needs GPUs.
# Add --set pretraining.text=FILE, once for WikiConvert's training file. For the paper's own split of its own data:
# --labels FILE --set labels.starter=false --set labels.held_out=0.9
pretraining:
  sentences: 1000000
gemm:
  train: 739583
  dev: 92447
  max_tokens: 128
  batch_size: 200
  learning_rate: 0.0001
  epochs: 10
  patience: 2
genbert:
  numeric: 1000000
  textual: 2500000
  masked: 200000
  dev: 10000
  batch_size: 240
  epochs: 5
probing:
  models: [genbert, gemm, roberta, bart]
finetuning:
  models: [genbert, gemm, roberta, bart]
  epochs: 30
unsupervised:
  enabled: true
  values: 20
