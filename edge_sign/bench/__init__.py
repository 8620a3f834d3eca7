"""What each format and precision costs on this machine, and the report that says so."""
