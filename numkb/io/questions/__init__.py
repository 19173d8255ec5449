"""Reads question files, in numkb's own format and as the benchmarks publish them."""
