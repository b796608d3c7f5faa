"""What the classroom brings to the application."""

from app.playground.hosting import Feature, Routers


def _routers() -> Routers:
    from app.classroom import api, pages
    from app.classroom.poll import api as poll_api
    from app.classroom.poll import pages as poll_pages

    return Routers(pages=[pages.router, poll_pages.router], api=[api.router, poll_api.router])


FEATURE = Feature(
    _routers,
    slots={
        "teach-class": "classroom/teach.html",
        "above-a-run": "classroom/banner.html",
        "share-with": "classroom/share.html",
        "work-actions": "classroom/join_button.html",
    },
)
