"""What experiments bring to the application."""

from app.experiments import api, pages
from app.playground.hosting import Feature

FEATURE = Feature(pages=[pages.router], api=[api.router])
