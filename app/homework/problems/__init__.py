"""A problem: its kinds, its numbers, its answers and how it is marked."""
