"""Trained networks to files that a device runs: one module per format."""
