"""Data sets: generated, bundled, or read from a table."""
