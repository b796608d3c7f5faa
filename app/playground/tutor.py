"""What the playground needs of whoever sets tasks on runs. The lessons' library does that."""

from typing import Annotated, Protocol

from fastapi import Depends, Request

from app.runs.run import Run


class Tutor(Protocol):
    def find_stage(self, run: Run) -> object | None:
        """The step that the run belongs to, for the tutor's own panels."""

    def keep_tick(self, run: Run) -> None:
        """The run is about to change."""

    def is_out_of_reach(self, run: Run) -> bool:
        """Whether the run has a task that its own controls can no longer solve."""


async def _tutor(request: Request) -> Tutor:
    tutor: Tutor = request.app.state.tutor
    return tutor


TheTutor = Annotated[Tutor, Depends(_tutor)]
