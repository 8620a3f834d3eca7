"""Finding a hand and cutting it out of a frame."""
