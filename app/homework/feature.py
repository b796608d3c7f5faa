"""What practice and homework bring to the application."""

from app.homework import (
    answers_api,
    api,
    downloads_api,
    form_pages,
    lecturer_pages,
    paper_api,
    paper_pages,
    practice,
    print_pages,
)
from app.playground.hosting import Feature

FEATURE = Feature(
    pages=[practice.router, form_pages.router, paper_pages.router, lecturer_pages.router, print_pages.router],
    api=[api.router, downloads_api.router, paper_api.router],
    busy_api=[answers_api.router],
    slots={"teach-class": "homework/teach.html"},
)
