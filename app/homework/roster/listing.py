"""Who is to get a paper, as a request gives it: a list of students, or a roster."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from app.base.errors import Refusal
from app.homework.class_list import MOST_STUDENTS, Student, require_distinct_ids
from app.homework.roster.reading import Roster, RosterChoices
from app.homework.roster.sheet import Sheet
from app.runs.setup import Strict


def _as_student(given: object) -> object:
    return {"name": given} if isinstance(given, str) else given


Named = Annotated[Student, BeforeValidator(_as_student, json_schema_input_type=str | Student)]


class Listing(Strict):
    students: list[Named] = Field([], max_length=MOST_STUDENTS, fail_fast=True, examples=[["Ada", "Alan"]])
    roster: str | None = Field(None, description="The text of a gradebook's export, in place of `students`.")
    roster_choices: RosterChoices | None = None

    def read_roster(self, earlier: Roster | None = None) -> Roster | None:
        """None if `students` is given instead. Either way, there is at least one student."""
        if self.roster is None:
            if self.roster_choices:
                raise Refusal("roster_choices", "These are for a `roster`, and none was given.")
            if not self.students:
                raise Refusal("students", "Give at least 1 student, or a `roster`.")
            require_distinct_ids(self.students)
            return None
        if self.students:
            raise Refusal("roster", "Give `students` or `roster`, and not both.")
        roster = Roster(Sheet.read(self.roster), self.roster_choices or RosterChoices(), earlier)
        if not roster.students:
            raise Refusal("roster", "It has no row that is a student.")
        return roster
