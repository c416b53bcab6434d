"""Nano retrieval benchmarks, declared once."""
