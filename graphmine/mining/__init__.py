"""A mining run, a stage a file. `run.py` has their order."""
