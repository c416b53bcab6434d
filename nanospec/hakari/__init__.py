"""Turns HAKARI-Bench's published metadata into specs."""
