"""Programs over the graph: their actions, what each does, and which the KB allows."""
