"""What Teach and Help bring to the application."""

from app.playground.hosting import Feature, Routers


def _routers() -> Routers:
    from app.guides import pages

    return Routers(pages=[pages.router])


FEATURE = Feature(_routers)
