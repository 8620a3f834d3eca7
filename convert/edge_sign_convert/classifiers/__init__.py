"""A user's own classifier, made into a bundle."""
