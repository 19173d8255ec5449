# The paper's experiment on WebQSP: its sources, its settings, and NSM's for the basic reasoner.
pull:
  dumps: [freebase]
questions:
  path: webqsp
  generated: 0
  unknown_topics: keep
encoder:
  name: FacebookAI/roberta-base
  pooling: first
subgraphs:
  nodes: 2000
  hops: 2
  restart: 0.8
  attributes: 3
number_graphs:
  train: 10000
  dev: 3000
  test: 4000
  max_size: 150
question_graphs:
  train: 500
  dev: 60
  test: 80
  max_size: 150
gnn:
  dim: 50
  layers: 2
  edges: [greater]
  position: false
  margin: 0.5
  epochs: 5
  patience: 5
  batch_size: 512
  learning_rate: 0.0001
transformer:
  layers: 2
  heads: 5
  epochs: 20
  patience: 20
  batch_size: 10
  learning_rate: 0.0001
complex:
  dim: 200
reasoner:
  entities: names
  name: nsm
  dim: 50
  steps: 3
  dropout: 0.3
  both_directions: false
  epochs: 200
  patience: 200
  batch_size: 20
  learning_rate: 0.0005
plugin:
  compare: all
  epochs: 50
  patience: 50
  batch_size: 20
  learning_rate: 0.0001
planner:
  enabled: false
