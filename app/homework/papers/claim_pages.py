"""The page at the link for the whole class, where a student gives their id."""

from fastapi import APIRouter, Request, Response

from app.homework.dependencies import TheStore, private
from app.homework.forms.form_values import Sent
from app.homework.papers import claims
from app.homework.papers.paper_api import Claimed, Claiming, claim_a_paper
from app.http.dependencies import OwnersKey, Root
from app.http.rendering import fragment, page

router = APIRouter(prefix="/homework/{homework_id}/claim")


@router.get("")
def ask_for_an_id(homework_id: str, request: Request, store: TheStore) -> Response:
    return private(page(request, "homework/claim.html", homework=store.with_class_link(homework_id)))


@router.post("/whose")
def whose(homework_id: str, sent: Sent, request: Request, store: TheStore, key: OwnersKey) -> Response:
    """One wrong digit is often a classmate's id. Initials catch that, and give no name away."""
    homework, student_id = store.with_class_link(homework_id), Claiming.read({"id": sent.get("id")}).id
    initials = [word[0] for word in claims.claimable(store, homework, student_id, key).name.split()]
    context = {"homework": homework, "student_id": student_id, "initials": initials[:6]}
    return private(fragment(request, "homework/claim_whose.html", **context))


@router.post("")
def claim(homework_id: str, sent: Sent, store: TheStore, key: OwnersKey, root: Root) -> Claimed:
    return claim_a_paper(homework_id, Claiming.read({"id": sent.get("id")}), store, key, root)
