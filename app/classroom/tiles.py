"""The wall as pictures, of which only those that have changed are drawn."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from app.classroom.thumbnail import Thumbnail, thumbnail_of
from app.classroom.wall import Seat, Wall, in_time
from app.runs.run import Run

# A wall shares its worker with the students whom it shows. What does not fit waits for the next request.
_SECONDS = 0.04
_SOLVED = "+"  # Ends the key of a tile that shows a tick, so that ticks are counted without judging every run again.


@dataclass(frozen=True)
class WallTile:
    seat: Seat
    solved: bool | None
    is_projected: bool
    picture: Thumbnail | None = None
    elsewhere: str | None = None  # Where the copy is from, if that is not where the class is.
    answer: str | None = None  # To the present step's question: what was typed, or the number of a choice.
    has_moved_on: bool = False  # They have their tick, and are now trying something that is not right.
    was_shown: bool = False  # The figure holds a solution that they did not find.


@dataclass(frozen=True)
class Redrawing:
    tiles: list[WallTile]
    is_whole: bool
    held: dict[str, str]  # What the page holds once it has these tiles.

    @property
    def solved(self) -> int:
        return sum(key.endswith(_SOLVED) for key in self.held.values())


def read_held(text: str) -> dict[str, str]:
    """From “student:key student:key …”."""
    return dict(re.findall(r"\b([0-9]{1,16}):(\S+)", text))


def redraw(wall: Wall, held: Mapping[str, str], seconds: float = _SECONDS) -> Redrawing:
    """`held` has the key of each tile on the page, by student, oldest picture first. New students go before them."""
    ages = {student: age for age, student in enumerate(held)}
    stale = [seat for seat in wall.seats if held.get(str(seat.student), "").removesuffix(_SOLVED) != _key(wall, seat)]
    stale.sort(key=lambda seat: ages.get(str(seat.student), -1))
    tiles = [_tile(wall, seat) for seat in in_time(stale, seconds)]
    drawn = {str(tile.seat.student): _key(wall, tile.seat) + _SOLVED * bool(tile.solved) for tile in tiles}
    untouched = {str(seat.student) for seat in wall.seats} - drawn.keys()
    return Redrawing(tiles, len(tiles) == len(stale), {one: held[one] for one in held if one in untouched} | drawn)


def _key(wall: Wall, seat: Seat) -> str:
    drawn_from = (seat, wall.step and wall.step.address, wall.poll, wall.status.shown_student == seat.student)
    return hashlib.blake2b(repr(drawn_from).encode(), digest_size=6).hexdigest()


def _tile(wall: Wall, seat: Seat) -> WallTile:
    blank = WallTile(seat, wall.has_solved(seat), wall.status.shown_student == seat.student)

    def draw(run: Run) -> WallTile:
        step, picture = wall.classes.library.step_of(run), thumbnail_of(run)
        if step is not wall.step:
            return replace(blank, picture=picture, elsewhere=step.title if step else "Playground")
        is_right = bool(wall.classes.library.is_solved(run))
        return replace(
            blank,
            picture=picture,
            answer=run.head.view.answer if step and step.kind != "task" else None,
            has_moved_on=bool(blank.solved) and not is_right,
            was_shown=is_right and not blank.solved,
        )

    return wall.classes.runs.read(seat.run, draw) if seat.run and not wall.is_withheld else blank
