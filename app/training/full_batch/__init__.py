"""Optimizers that see every training row at once."""
