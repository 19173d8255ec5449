"""The steps that index a KB for the planners of the first release. They run only on request."""
