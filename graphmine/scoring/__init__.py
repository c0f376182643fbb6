"""Pairwise scores: LDA and WCCN, S-norm, calibration and error measures."""
