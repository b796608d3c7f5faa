"""Every experiment, in the order of the gallery."""

from fastapi import APIRouter

from app.experiments.cross_validation.page import CrossValidating
from app.experiments.optimisers.page import Optimisers
from app.experiments.overfitting.page import Overfitting
from app.experiments.page import Experiment
from app.experiments.resampling.page import ManyDataSets
from app.experiments.side_by_side.page import SideBySide
from app.experiments.starts.page import Starts
from app.experiments.surface.page import ErrorSurface

EXPERIMENTS: dict[str, type[Experiment]] = {
    kind.slug: kind
    for kind in (Overfitting, CrossValidating, Starts, ManyDataSets, SideBySide, ErrorSurface, Optimisers)
}


def api_router() -> APIRouter:
    router = APIRouter(tags=["experiments"])
    for kind in EXPERIMENTS.values():
        if kind.router:
            router.include_router(kind.router)
    return router
