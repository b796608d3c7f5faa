"""Lessons: Markdown files whose set-ups and checks are data, and what runs and judges them."""
