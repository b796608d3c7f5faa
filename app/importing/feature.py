"""What importing brings to the application."""

from app.importing import api, pages
from app.playground.hosting import Feature

FEATURE = Feature(pages=[pages.router], api=[api.router])
