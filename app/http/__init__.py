"""What routes share: their dependencies, refusals, caching, and the Jinja environment."""
