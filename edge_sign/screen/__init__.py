"""Showing what was read."""
