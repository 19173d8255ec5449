"""Imports and exports subgraphs in the layouts of NSM, GraftNet and RoG. `docs/exchange.md` describes them."""
