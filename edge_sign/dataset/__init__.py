"""Labelled pictures, in whatever layout they were downloaded."""
