"""Halfplane with no server: `halfplane site` writes files that run this same application in the student's browser."""
