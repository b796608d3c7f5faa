"""How training is going, as typed findings with their evidence.

The status line, the diagnosis, the experiments and the lessons all read it, and none judges a run for itself.
Read in this order: findings, noise, fit, curves, learning, standing.
"""
