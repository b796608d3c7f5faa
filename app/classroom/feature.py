"""What the classroom brings to the application."""

from app.classroom import api, pages
from app.classroom.poll import api as poll_api
from app.classroom.poll import pages as poll_pages
from app.playground.hosting import Feature

FEATURE = Feature(
    pages=[pages.router, poll_pages.router],
    api=[api.router, poll_api.router],
    slots={"teach-class": "classroom/teach.html"},
)
