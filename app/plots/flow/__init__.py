"""One example's way forward and back through a network: the figure of the lessons, the walk-through and practice."""
