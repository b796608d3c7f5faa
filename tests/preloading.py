"""Imported once by the process from which each ForkedServer is forked."""

from app.lessons.library import Library
from app.main import FEATURES

for feature in FEATURES:
    feature.routers()
Library().warm_up()
