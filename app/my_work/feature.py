"""What My work brings to the application."""

from app.playground.hosting import Feature, Routers


def _routers() -> Routers:
    from app.my_work import api, pages

    return Routers(pages=[pages.router], api=[api.router])


FEATURE = Feature(_routers)
# Work that is on a server is kept by keeping its key.
KEYS = Feature(slots={"keeping-work": "my_work/key.html"})
