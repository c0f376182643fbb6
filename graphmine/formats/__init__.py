"""The files that graphmine reads and writes."""
