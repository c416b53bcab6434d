"""The one scorer, and the statistics that compare two systems."""
