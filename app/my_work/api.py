"""Routes for everything that belongs to one key."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, Field

from app.classroom.api import TheClasses
from app.classroom.models import ClassState
from app.http.dependencies import OwnersKey, Root
from app.my_work.belongings import LONGEST_NAME, Belongings, OwnRun
from app.runs.setup import MAX_COUNT, Name, Strict

router = APIRouter()
Offset = Annotated[int, Query(ge=0, le=MAX_COUNT)]


async def _belongings(classes: TheClasses, key: OwnersKey) -> Belongings:
    return Belongings(classes, key)


Mine = Annotated[Belongings, Depends(_belongings)]


class Naming(Strict):
    name: Name | None = Field(description=f"Up to {LONGEST_NAME} characters. Null or blank takes the name away.")
    was: Name | None = Field(None, description="The name that you saw. If it has another by now, the reply is 409.")


class ListedRun(BaseModel):
    id: str
    name: str = Field(description="The one that it was given, or else that of its lesson step or its data.")
    url: str = Field(description="Its page, as a path on this server.")
    lesson: str | None = Field(description="The lesson step that it belongs to.", examples=["gates/1"])
    changed_at: datetime

    @classmethod
    def of(cls, run: OwnRun, root: str) -> "ListedRun":
        place = run.place
        return cls(id=place.run, name=run.name, url=root + place.path, lesson=place.lesson, changed_at=run.changed_at)


class RunList(BaseModel):
    total: int
    runs: list[ListedRun] = Field(description="The most recently changed first.")


class ListedClass(ClassState):
    role: Literal["lecturer", "student"]
    nickname: str | None = Field(description="A student's own.")


class ClassList(BaseModel):
    classes: list[ListedClass] = Field(description="The one that met last comes first.")


@router.get("/runs", tags=["runs"])
def list_runs(mine: Mine, root: Root, offset: Offset = 0, limit: Annotated[int, Query(ge=1, le=200)] = 50) -> RunList:
    """The runs that this key owns."""
    return RunList(total=mine.run_count(), runs=[ListedRun.of(run, root) for run in mine.runs(offset, limit)])


@router.patch("/runs/{run_id}", tags=["runs"])
def rename_run(run_id: str, naming: Naming, mine: Mine, root: Root) -> ListedRun:
    """Name a run. Only its key sees the name, and a copy does not take it."""
    return ListedRun.of(mine.rename(run_id, naming.name or "", naming.was), root)


@router.delete("/runs/{run_id}", status_code=204, tags=["runs"])
def delete_run(run_id: str, mine: Mine) -> None:
    """For good. Copies of it stay, and a class that is at it moves off."""
    mine.delete(run_id)


@router.get("/classes", tags=["classes"])
def list_classes(mine: Mine, root: Root) -> ClassList:
    """The classes that this key leads or has joined."""
    listed = [
        ListedClass(
            **dict(ClassState.of(own.status, root)),
            role="student" if own.nickname else "lecturer",
            nickname=own.nickname,
        )
        for own in mine.classes()
    ]
    return ClassList(classes=listed)
