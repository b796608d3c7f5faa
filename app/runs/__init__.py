"""Runs: set-ups, the commands that change them, their timelines, and the store."""
