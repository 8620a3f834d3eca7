"""A drawn hand, for the demo and for tests. It is no evidence of accuracy on people."""
