"""Reading a sign from a crop, and explaining it."""
