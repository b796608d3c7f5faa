"""What practice and homework bring to the application."""

from app.homework import answers_api, api, pages, practice
from app.playground.hosting import Feature

FEATURE = Feature(
    pages=[practice.router, pages.router],
    api=[api.router],
    busy_api=[answers_api.router],
    slots={"teach-class": "homework/teach.html"},
)
