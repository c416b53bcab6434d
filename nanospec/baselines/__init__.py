"""Builds candidate lists from recipes. Heavy packages are imported only when a recipe runs."""
