"""A lesson step's figure on a paper, which the student can change."""
