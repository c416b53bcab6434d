"""A user's own runs and models, beside the reference profiles."""
