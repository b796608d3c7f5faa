"""What diagnosis brings to the application."""

from app.diagnosis import api, pages
from app.diagnosis.commands import ApplyCure
from app.playground.hosting import Feature

FEATURE = Feature(pages=[pages.router], api=[api.router], commands=[ApplyCure])
