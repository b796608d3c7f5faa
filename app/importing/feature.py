"""What importing brings to the application."""

from app.playground.hosting import Feature, Routers


def _routers() -> Routers:
    from app.importing import api, pages

    return Routers(pages=[pages.router], api=[api.router])


FEATURE = Feature(_routers, words={"opens_mat_files": True})
