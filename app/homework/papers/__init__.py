"""A student's paper: getting it, answering it, and what they are told."""
