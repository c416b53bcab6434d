"""Reruns baselines and compares them with the declared profiles."""
