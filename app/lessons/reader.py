"""Reading a lesson's file. Every mistake is reported with its line."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

import yaml
from pydantic import ValidationError

from app.base.errors import refusal_from
from app.lessons.lesson import Choice, Lesson, LessonStep, Route, Text, nearest_place
from app.lessons.mistakes import FilePlace, LessonError
from app.lessons.schema import SETTINGS, TOOLS, FrontMatter, Script, Staging, after_the_recap
from app.lessons.spelling import GENEROUS, RECAP, Spelling, is_words

S = TypeVar("S", bound=Staging)
_FILE_NAME = re.compile(r"(?:\d+-)?([a-z0-9][a-z0-9-]{0,59})")
_SECTIONS = ("Task", "Predict", "Answer")
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass
class _Block:
    """The lines under a heading or inside a fence. `place` is that of the line before them."""

    place: FilePlace
    spelling: Spelling
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> Text:
        source = "\n".join(self.lines).rstrip()
        empty_lines = len(source) - len(source.lstrip("\n"))
        return Text(self.spelling.with_spaced_figures(source[empty_lines:]), self.place.below(1 + empty_lines))


class _Layout(NamedTuple):
    """Where things are in a block of YAML."""

    places: dict[Route, FilePlace]
    comments: dict[Route, Text]  # Each directly follows words that have no quotes, and may be meant as part of them.


def read_lesson(file: Path, spelling: Spelling = GENEROUS) -> Lesson:
    top = FilePlace(file, 1)
    name = _FILE_NAME.fullmatch(file.stem)
    if not name:
        raise LessonError(top, "Name the file with small letters, digits and hyphens, such as 19-my-lesson.md.")
    try:
        lines = [line.rstrip() for line in file.read_text("utf-8-sig").split("\n")]
    except (OSError, UnicodeError) as error:
        raise LessonError(top, f"It cannot be read as UTF-8 text: {error}") from None
    if lines[0] != "---" or "---" not in lines[1:]:
        raise LessonError(top, "A lesson begins with its title between two lines of ---.")
    end = lines.index("---", 1)
    front, layout = _data(FrontMatter, _Block(top, spelling, lines[1:end]))
    edition = hashlib.blake2b("\n".join(lines).encode(), digest_size=8).hexdigest()
    steps = [
        _step(name[1], number, title, blocks, front, layout, edition)
        for number, (title, blocks) in enumerate(_split(lines[end + 1 :], top.below(end + 1), spelling), start=1)
    ]
    if not steps:
        raise LessonError(top.below(end), "A lesson needs at least one step, which begins with “## Its title”.")
    return Lesson(
        slug=name[1],
        title=front.title,
        summary=front.summary,
        part=front.part,
        practice=front.practice,
        minutes=front.minutes,
        is_optional=front.optional,
        is_numbered=front.numbered,
        steps=tuple(steps),
    )


def _split(lines: list[str], first: FilePlace, spelling: Spelling) -> list[tuple[str, dict[str, _Block]]]:
    """Each step's title, and its blocks by name: prose, script, any of the sections, and a recap above it."""
    steps: list[tuple[str, dict[str, _Block]]] = []
    blocks: dict[str, _Block] = {}
    current = "prose"
    fence: FilePlace | None = None
    in_script = False
    recap: dict[str, _Block] = {}
    for offset, line in enumerate(lines):
        place = first.below(offset)
        if not fence and (title := spelling.step.fullmatch(line)):
            blocks, current = {"prose": _Block(place, spelling), **recap}, "prose"
            steps.append((title[1].strip(), blocks))
        elif not steps:
            if line:
                raise LessonError(place, "This is in no step. Begin one with “## Its title”.")
        elif not fence and spelling.is_generous and RECAP.fullmatch(line):
            if recap:
                raise LessonError(place, "A lesson has one recap.")
            blocks = recap = {"recap": _Block(place, spelling)}
            current = "recap"
        elif current == "recap":
            if spelling.section.fullmatch(line):
                raise LessonError(place, "Begin each question after the recap with “## Its title”.")
            blocks[current].lines.append(line)
        elif not fence and (section := spelling.section.fullmatch(line)):
            current = spelling.section_name(section[1])
            if current not in _SECTIONS or current in blocks:
                raise LessonError(place, "A step's sections are Task or Predict, and Answer, once each.")
            blocks[current] = _Block(place, spelling)
        elif in_script or (not fence and _begins_the_script(lines[offset:], blocks, current)):
            if not in_script:
                blocks["script"], fence, in_script = _Block(place, spelling), place, True
            elif line == "```":
                fence, in_script = None, False
            else:
                blocks["script"].lines.append(line)
            blocks[current].lines.append("")  # So that the text around it keeps its line numbers.
        else:
            if line.startswith("```"):
                fence = None if fence else place
            blocks[current].lines.append(line)
    if fence:
        raise LessonError(fence, "This fence is never closed.")
    if recap and (current == "recap" or not any(recap["recap"].lines)):
        raise LessonError(recap["recap"].place, "Write the recap under this heading, and then at least one step.")
    return steps


def _begins_the_script(lines: list[str], blocks: dict[str, _Block], current: str) -> bool:
    """A block below some text, or with no language, may be an example. It is the script if it has a script's field."""
    spelling = blocks["prose"].spelling
    if "script" in blocks or not (fence := spelling.script.fullmatch(lines[0])):
        return False
    if fence[1] and current == "prose" and not any(blocks["prose"].lines):
        return True
    names = {line.partition(":")[0] for line in takewhile(lambda line: line != "```", lines[1:])}
    return spelling.is_generous and current != "Answer" and bool(names & Script.model_fields.keys())


def _data(model: type[S], block: _Block) -> tuple[S, _Layout]:
    text = Text("\n".join(block.lines).rstrip(), block.place.below(1))
    places: dict[Route, FilePlace] = {(): block.place}
    layout, loader = _Layout(places, {}), _Loader(text.source)
    try:
        node = loader.get_single_node()
        if node is not None:
            _note_places(node, (), block, layout, set())
        return model.model_validate({} if node is None else loader.construct_document(node)), layout
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", error)
        line = mark.line if mark else 0
        advice = "".join(_advice_on("".join(block.lines[line : line + 1])))
        raise LessonError(text.place.below(line), f"Not valid YAML: {cause}.{advice}") from None
    except ValidationError as error:
        # A lone action stands for a list of one, so its route in the file has no index.
        route = error.errors()[0]["loc"]
        routes = [route, tuple(part for part in route if part != 0)]
        place = max((nearest_place(places, one) for one in routes), key=lambda found: found.line)
        if route in layout.comments:
            raise LessonError(place, "In YAML a # begins a comment. Put text that begins with # in quotes.") from None
        raise LessonError(place, str(refusal_from(error.errors()))) from None
    except ValueError as error:
        raise LessonError(text.place, f"Not valid YAML: {error}.") from None


def _advice_on(line: str) -> Iterator[str]:
    if ": {{" in line:
        yield " Put text that begins with {{ in quotes."
    elif re.search(r": [^{]*: ", line):
        yield " Put text that holds a colon in quotes."
    elif re.search(r": [*`@%&!]", line):
        yield " Put text that begins with a symbol in quotes."


def _note_places(node: yaml.Node, route: Route, block: _Block, layout: _Layout, seen: set[int]) -> None:
    first, places = block.place.below(1), layout.places
    if id(node) in seen:
        return
    seen.add(id(node))
    children: list[tuple[str | int, yaml.Node, yaml.Node]] = []
    if isinstance(node, yaml.ScalarNode):
        if not node.style and (meant := block.spelling.yaml_type(route, node.value)):
            node.tag = f"tag:yaml.org,2002:{meant}"
        end = node.end_mark
        rest = "".join(block.lines[end.line : end.line + 1])[end.column :].strip()
        if not node.style and is_words(route) and rest.startswith("#"):
            layout.comments[route] = Text(rest, first.below(end.line))
    elif isinstance(node, yaml.MappingNode):
        children = [(str(key.value), key, value) for key, value in node.value]
    elif isinstance(node, yaml.SequenceNode):
        children = [(index, item, item) for index, item in enumerate(node.value)]
    for name, start, child in children:
        place = first.below(start.start_mark.line)
        if (*route, name) in places:
            raise LessonError(place, f"“{name}” is given twice.")
        places[*route, name] = place
        _note_places(child, (*route, name), block, layout, seen)


def _step(
    slug: str,
    number: int,
    title: str,
    blocks: dict[str, _Block],
    front: FrontMatter,
    inherited: _Layout,
    edition: str,
) -> LessonStep:
    heading, spelling = blocks["prose"].place, blocks["prose"].spelling
    nothing = _Block(heading, spelling)
    script, layout = _data(Script, blocks.get("script", nothing))
    hints = {formula: spelling.with_spaced_figures(hint) for formula, hint in script.checks.items()}
    if "Task" in blocks and "Predict" in blocks:
        raise LessonError(blocks["Predict"].place, "A step has a Task or a Predict, not both.")
    question, choices = _question(blocks["Predict"]) if "Predict" in blocks else (blocks.get("Task", nothing).text, ())
    kind: Literal["task", "number", "choice"] | None = (
        "choice" if choices else "number" if "Predict" in blocks else "task" if "Task" in blocks else None
    )
    step = LessonStep(
        slug=slug,
        number=number,
        title=title,
        script=script.inheriting(after_the_recap(front) if "recap" in blocks else front).model_copy(
            update={"checks": hints}
        ),
        places=inherited.places | layout.places | {(): heading},
        prose=blocks["prose"].text,
        kind=kind,
        question=question,
        choices=choices,
        answer=blocks.get("Answer", nothing).text,
        recap=blocks["recap"].text if "recap" in blocks else None,
        comments=(*inherited.comments.values(), *layout.comments.values()),
        edition=edition,
    )
    _require_sense(step)
    return step


def _question(block: _Block) -> tuple[Text, tuple[Choice, ...]]:
    """A choice is a line “- [ ] …”, with its hint on the lines after it."""
    spelling = block.spelling
    starts = [(index, found) for index, line in enumerate(block.lines) if (found := spelling.choice.fullmatch(line))]
    ends = [*(index for index, _ in starts), len(block.lines)]
    choices = []
    for (index, found), end in zip(starts, ends[1:], strict=True):
        place = block.place.below(1 + index)
        hint = _Block(place, spelling, [line.strip() for line in block.lines[index + 1 : end]])
        choices.append(Choice(Text(spelling.with_spaced_figures(found[2]), place), hint.text, found[1] in ("x", "X")))
    if choices and sum(choice.is_right for choice in choices) != 1:
        raise LessonError(choices[0].text.place, "Mark exactly one choice as right, with “- [x]”.")
    return _Block(block.place, spelling, block.lines[: ends[0]]).text, tuple(choices)


def _require_sense(step: LessonStep) -> None:
    script = step.script
    for index, name in enumerate(script.controls):
        if name not in {*TOOLS, *SETTINGS, *script.sliders}:
            known = f"{', '.join(TOOLS)}, a slider's name, or a setting such as training.learning_rate"
            raise LessonError(step.place("controls", index), f"“{name}” is not a control. Use {known}.")
    if step.kind in ("task", "number"):
        if not (script.checks and script.solution):
            raise LessonError(step.place(), "A task, or a prediction without choices, needs checks and a solution.")
    elif script.checks:
        raise LessonError(step.place("checks"), "Checks go with a Task, or with a Predict that has no choices.")
    if not step.recap and "recap" in (*script.show, *script.reveal):
        raise LessonError(step.place("show"), "Only a step below “# Recap and questions” can show the recap.")
    if script.dial and step.kind != "number":
        raise LessonError(step.place("dial"), "A dial goes with a Predict that has no choices.")
    for label, actions in script.buttons.items():
        if any(action.press for action in actions):
            raise LessonError(step.place("buttons", label), "A button cannot press a button.")
