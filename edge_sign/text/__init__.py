"""From signs to written text."""
