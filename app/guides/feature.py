"""What Teach and Help bring to the application."""

from app.guides import pages
from app.playground.hosting import Feature

FEATURE = Feature(pages=[pages.router])
