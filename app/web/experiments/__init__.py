"""The experiments' pages."""

from app.web.experiments.routes import router

__all__ = ["router"]
