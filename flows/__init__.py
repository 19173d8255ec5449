"""All that knows Prefect. The flows are in `numkb.flows.pipeline`."""
