"""Codebook graphs and their matching (Hautamäki, Kinnunen and Fränti 2008)."""
