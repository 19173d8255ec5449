# FB15k-237 with numbers and names, and the WebQSP questions that it can answer, built from their pinned public files.
pull:
  dumps: [freebase-small]
questions:
  path: freebase-small
