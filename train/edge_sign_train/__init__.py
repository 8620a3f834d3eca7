"""Labelled pictures to a bundle that runs."""
