"""The Prefect server, the work pools, their workers and the deployments."""
