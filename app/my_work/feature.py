"""What My work brings to the application."""

from app.my_work import api, pages
from app.playground.hosting import Feature

FEATURE = Feature(pages=[pages.router], api=[api.router])
