"""Learning itself: arrays in, arrays out."""
