"""Imported once by the process from which each ForkedServer is forked."""

from app.processes.worker import load_the_rest

load_the_rest()
