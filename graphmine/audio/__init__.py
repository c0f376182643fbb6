"""Decoding, speech detection and the voices within a recording."""
