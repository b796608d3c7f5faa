"""What a site takes from a lecturer's folder: the lessons, and the pictures that they show. The rest may be private."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from app.lessons.illustrations import embedded
from app.lessons.own_folder import StagedLesson
from app.lessons.prose import parsed
from app.lessons.stage import Stage
from app.lessons.validation import texts_of
from app.site.packs import Files
from app.site.tools import CannotBuild


def files_of(lessons: list[StagedLesson]) -> Files:
    stages = [stage for one in lessons for stage in one.stages]
    files = {stage.step.place().file.name: stage.step.place().file.read_bytes() for stage in stages}
    return files | {name: content for stage in stages for name, content in _pictures_in(stage)}


def _pictures_in(stage: Stage) -> Iterator[tuple[str, bytes]]:
    for text, run in texts_of(stage):
        folder = text.place.file.parent
        tokens = (token for block in parsed(stage.filled(text, run).source) for token in block.children or [])
        for address in (str(token.attrs["src"]) for token in tokens if token.type == "image"):
            try:
                if embedded(folder, address) == address:  # It is written out in the lesson.
                    continue
            except ValueError:  # A server would not show it either, and the review has said why.
                continue
            name = posixpath.normpath(unquote(address))
            if name.startswith(("/", "../")):
                advice = "Name it from the lessons' folder, as in pictures/gate.png."
                raise CannotBuild(f"{text.place.file}: a site could not find the picture “{name}”. {advice}")
            yield name, (folder / name).read_bytes()
