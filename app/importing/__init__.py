"""“Your data”: a user's table, typed points or a formula, from its preview to a run."""
