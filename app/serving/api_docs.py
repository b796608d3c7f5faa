"""The API's reference: Swagger UI, from files that are served here."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.http.rendering import page
from app.playground.hosting import Feature, Routers

router = APIRouter()


@router.get("/docs")
def api_docs(request: Request) -> HTMLResponse:
    return page(request, "serving/api_docs.html")


FEATURE = Feature(lambda: Routers(pages=[router]), slots={"help": "serving/help.html"})
