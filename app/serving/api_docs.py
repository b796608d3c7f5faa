"""The API's reference: Swagger UI, from files that are served here."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.http.rendering import page

router = APIRouter()


@router.get("/docs")
def api_docs(request: Request) -> HTMLResponse:
    return page(request, "serving/api_docs.html")
