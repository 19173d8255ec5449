# The method as the paper gives it. Add --dump and --questions for another KB than GeoNames.
encoder:
  name: FacebookAI/roberta-base
  pooling: first
subgraphs:
  attributes: 3
question_graphs:
  train: 500
  dev: 60
  test: 80
gnn:
  edges: [greater]
  position: false
complex:
  dim: 200
reasoner:
  entities: names
  dim: 50
plugin:
  compare: all
planner:
  enabled: false
