"""Runs any DAG of steps against a store: keys, plans, scheduling, shards and processes. It knows no particular step."""
