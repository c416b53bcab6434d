"""Figures in words: placeholders, claims, and how numbers are printed."""
