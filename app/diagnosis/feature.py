"""What diagnosis brings to the application."""

from app.diagnosis.commands import ApplyCure
from app.playground.hosting import Feature, Routers


def _routers() -> Routers:
    from app.diagnosis import api, pages

    return Routers(pages=[pages.router], api=[api.router])


FEATURE = Feature(_routers, commands=[ApplyCure])
