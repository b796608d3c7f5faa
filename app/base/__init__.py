"""What any floor may use: refusals, limits, numerals, packing, randomness and time budgets."""
