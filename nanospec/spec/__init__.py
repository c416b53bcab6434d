"""The spec format: its models, and reading and writing it as YAML."""
