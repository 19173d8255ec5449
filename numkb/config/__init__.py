"""The settings, the YAML files that hold them, and the secrets in their URLs."""
