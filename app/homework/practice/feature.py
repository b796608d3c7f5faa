"""What practice brings to the application. Unlike homework, it needs no server."""

from app.playground.hosting import Feature, Routers


def _routers() -> Routers:
    from app.homework.practice import pages

    return Routers(pages=[pages.router])


FEATURE = Feature(_routers)
