"""The command line. Commands import late, so that `--help` answers at once."""
