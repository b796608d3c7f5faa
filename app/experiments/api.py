"""The experiments' JSON routes. Each is in its experiment's folder."""

from fastapi import APIRouter

from app.experiments.catalogue import EXPERIMENTS

router = APIRouter(tags=["experiments"])
for kind in EXPERIMENTS.values():
    if kind.router:
        router.include_router(kind.router)
