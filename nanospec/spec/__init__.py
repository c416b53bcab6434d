"""The spec format: its models, the groups and tasks that they declare, configs and records."""
