"""How a feature joins the application. It hands over its panels and commands, so the playground imports no feature."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter
from pydantic import Field, TypeAdapter, ValidationError

from app.base.errors import Refusal, refusal_from
from app.http.rendering import environment
from app.playground.frames import PANELS, Panel
from app.playground.tutor import Tutor
from app.runs.commands import Command

_COMMANDS: list[type[Command]] = []
_SLOTS: defaultdict[str, list[str]] = defaultdict(list)


class Routers(NamedTuple):
    pages: Sequence[APIRouter] = ()
    api: Sequence[APIRouter] = ()  # Under /api/v1.
    busy_api: Sequence[APIRouter] = ()  # The same, but asked so often that it is tried before any page.


class Feature(NamedTuple):
    routers: Callable[[], Routers] = Routers  # It imports their modules, which the start of a process leaves for later.
    panels: Mapping[str, Panel] = {}
    commands: Sequence[type[Command]] = ()  # What the page can send. Each has its own `do`.
    words: Mapping[str, object] = {}  # Names that every template can use.
    slots: Mapping[str, str] = {}  # For a named place in another feature's page, the template to include there.


def install(features: Iterable[Feature]) -> None:
    """Once in a process, before anything is drawn or any command is read."""
    for feature in features:
        PANELS.update(feature.panels)
        _COMMANDS.extend(feature.commands)
        environment.globals.update(feature.words)
        for slot, template in feature.slots.items():
            _SLOTS[slot].append(template)


def templates_in(slot: str) -> Sequence[str]:
    return _SLOTS[slot]


@cache
def _any_command() -> TypeAdapter[Command]:
    union: Any = Annotated[reduce(or_, _COMMANDS), Field(discriminator="do")]
    return TypeAdapter(union)


def command_from(sent: dict[str, Any], tutor: Tutor) -> Command:
    try:
        return _any_command().validate_python(sent, context=tutor)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        if not error["loc"]:
            raise Refusal("do", "The server does not know this command. Reload the page.") from None
        raise refusal_from([{**error, "loc": error["loc"][1:]}]) from None
