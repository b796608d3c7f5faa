"""What the classroom brings to the application."""

from app.classroom import api, pages
from app.playground.hosting import Feature

FEATURE = Feature(pages=[pages.router], api=[api.router], slots={"teach-class": "classroom/teach.html"})
