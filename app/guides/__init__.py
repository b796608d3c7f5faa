"""Teach and Help: where a lecturer starts, and where anyone looks things up."""
