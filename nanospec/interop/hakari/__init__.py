"""Turns a checkout of HAKARI-Bench into specs."""
