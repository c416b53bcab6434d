"""Renders cards, charts, evaluation configs and the site from the specs."""
