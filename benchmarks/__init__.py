"""Speed and memory, each beside a peer in the same run. `docs/benchmarks.md` gives the commands and the figures."""
