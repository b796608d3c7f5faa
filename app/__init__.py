"""Halfplane. Programs use its command and its HTTP API; no Python name is public."""

__all__: list[str] = []
