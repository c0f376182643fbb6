"""Synthetic voices and calls, for the demo and for tests."""
