"""What the preview of a user's table shows. It shows as much as it can, so that a bad choice can be put right."""

import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from math import isqrt
from typing import Any, Literal

import numpy as np
from pydantic import Field

from app.base.errors import Refusal
from app.base.limits import MAX_COLUMNS, MAX_IMAGE_SIDE
from app.base.numerals import show
from app.data.dataset import Label
from app.data.scaling import suggests_scaling
from app.data.split import count_held_out
from app.data.tables.choices import Choices, pick_many
from app.data.tables.classes import WrongClassCount
from app.data.tables.columns import Column
from app.data.tables.foresight import refuse_if_too_wide
from app.data.tables.formats import read_source
from app.data.tables.grid import Grid, grid_of
from app.data.tables.reading import Reading, Validation, reading_of
from app.data.tables.roles import Roles, roles_of
from app.data.tables.source import Source
from app.data.tables.wording import Doubt, shorten, tidy
from app.images.ink import Ink, upright

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Chinese (simplified)",
    "cp950": "Chinese (traditional)",
}
_ROWS_SHOWN, _PICTURES_SHOWN = 6, 12
_SHARES, _USUAL_SHARE = (0, 0.1, 0.2, 0.3, 0.4, 0.5), 0.2
# Of fewer rows, those held out would be too few to judge by, and would be missed in training.
_ROWS_FOR_A_SPLIT = 30
_NUMBERED_TARGET = re.compile(r"(?i)(y|t|target|out|output)[ _]?[\d₁-₉]+")


class PageChoices(Choices):
    """The API's choices with the page's defaults, and those that only the page offers."""

    words: Literal["columns"] | None = "columns"
    gaps: Literal["fill"] | None = "fill"
    split: Literal["file"] | None = "file"
    # Ticks are kept as changes to the default, by position, so that they outlive a change of label.
    tick: list[int] = Field([], max_length=MAX_COLUMNS)
    untick: list[int] = Field([], max_length=MAX_COLUMNS)
    only_ticked: bool = False
    picture: str | None = Field(None, pattern=r"^(no|\d\d?x\d\d?( by columns)?)$")
    scale: bool | None = None
    target_scale: bool | None = None
    held_out: float | None = Field(None, ge=0, lt=1)  # A share, in place of the file's split or the proposed one.

    def validation(self, rows: int, own: Validation | None) -> Validation:
        """What the student chose, or else what the file says, or else a share of a table that can spare it."""
        if self.held_out is not None:
            return self.held_out
        return own or (_USUAL_SHARE if rows >= _ROWS_FOR_A_SPLIT else 0)


@dataclass(eq=False)
class Preview:
    """Each stage of the reading is there unless an earlier one was refused."""

    choices: PageChoices
    source: Source | None = None
    grid: Grid | None = None
    roles: Roles | None = None
    reading: Reading | None = None
    refusal: Refusal | None = None
    classes: dict[Label, int] = field(default_factory=dict)

    @property
    def outputs(self) -> list[str]:
        if self.roles:
            return [column.name for column in self.roles.outputs]
        names = self.grid.columns if self.grid else []
        return [names[i] for i in _picked(self.choices.label, names)]

    @property
    def kept_classes(self) -> list[Label]:
        labels = list(self.classes)
        if self.choices.classes is None:
            return [] if self.refusal and len(labels) > 2 else labels
        return [labels[i] for i in _picked(self.choices.classes, list(map(str, labels)))]

    @property
    def notes(self) -> list[str]:
        if self.reading:
            return self.reading.notes
        if self.roles:
            return [*self.roles.notes, *(note for column in self.roles.outputs for note in column.notes)]
        return self.grid.notes if self.grid else []

    @property
    def layout_is_in_doubt(self) -> bool:
        doubted = {note.choice[0] for note in self.notes if isinstance(note, Doubt)}
        return not self.grid or len(self.grid.columns) < 2 or bool(doubted & {"header", "decimal"})

    @property
    def has_words(self) -> bool:
        return any(column.counts and (column.nominal or not column.numeric) for column in self._inputs)

    @property
    def has_gaps(self) -> bool:
        return bool(self.roles and any(column.missing.any() for column in self.roles.features))

    @property
    def _inputs(self) -> list[Column]:
        roles = self.roles
        return [column for column in roles.columns if column not in (*roles.outputs, roles.split)] if roles else []

    @cached_property
    def column_roles(self) -> list[tuple[str, str]]:
        """For each column: `label`, `feature` or `ignored`, and the words below its name."""
        features = {column.name for column in self.roles.features} if self.roles else set()
        widths = {column.name: len(column.marked) for column in self.reading.words} if self.reading else {}
        outputs, is_a_target = self.outputs, self.roles and self.roles.task == "regression"
        split = self.roles.split.name if self.roles and self.roles.split else None

        def role(name: str) -> tuple[str, str]:
            if name in outputs:
                return "label", "target" if is_a_target else "label"
            if name == split and name not in features:
                return "ignored", "the file's split"
            if name in widths:
                return "feature", "0/1 feature" if widths[name] == 1 else f"{widths[name]} features"
            return ("feature", "feature") if name in features else ("ignored", "ignored")

        return list(map(role, self.grid.columns)) if self.grid else []

    @property
    def rows(self) -> list[list[tuple[str, bool]]]:
        """The first rows' cells, each with whether it stands in for a gap."""
        fillings = {column.name: column for column in self.reading.fillings} if self.reading else {}

        def cell(name: str, row: int, text: str) -> tuple[str, bool]:
            if self.reading and name in fillings and fillings[name].missing[row]:
                return show(self.reading.fillings[fillings[name]]), True
            return shorten(tidy(text)), False

        columns = zip(self.grid.columns, self.grid.cells, strict=True) if self.grid else ()
        shown = [[cell(name, *pair) for pair in enumerate(cells[:_ROWS_SHOWN])] for name, cells in columns]
        return [list(row) for row in zip(*shown, strict=True)]

    @property
    def picture_choices(self) -> list[str]:
        """Each shape that the features could have as pixels, the squarest first."""
        count = self.reading.x.shape[1] if self.reading and not self.reading.words else 0
        shapes = [(side, count // side) for side in range(3, MAX_IMAGE_SIDE + 1) if count % side == 0]
        shapes = sorted((s for s in shapes if 3 <= s[1] <= MAX_IMAGE_SIDE), key=lambda s: (abs(s[0] - s[1]), -s[0]))
        return [f"{height}x{width}{order}" for height, width in shapes for order in ("", " by columns")]

    @cached_property
    def picture(self) -> str | None:
        """Unasked, a square of 36 columns or more is a picture if its columns share one range."""
        offered = self.picture_choices
        if self.choices.picture or not offered or not self.reading:
            return self.choices.picture if self.choices.picture in offered else None
        x = self.reading.x
        low, high = x.min(), x.max()
        share_a_range = np.mean(np.ptp(x, axis=0) > 0.7 * (high - low)) > 0.3 and np.mean(x == low) > 0.2
        return offered[0] if share_a_range and x.shape[1] >= 36 and isqrt(x.shape[1]) ** 2 == x.shape[1] else None

    @property
    def _image(self) -> tuple[int, int] | None:
        height, width = map(int, re.findall(r"\d+", self.picture or "0x0"))
        return (height, width) if self.picture else None

    @property
    def _is_by_columns(self) -> bool:
        return "columns" in str(self.picture)

    @property
    def pictures(self) -> list[tuple[str, Label]]:
        if not (self.reading and self._image):
            return []
        x, y = self.reading.x, self.reading.y
        rows = np.unique(np.linspace(0, len(x) - 1, _PICTURES_SHOWN).astype(int))
        ink = Ink.of(x)
        return [
            (ink.picture(upright(x[row], self._image, self._is_by_columns), self._image), y[row] if y else "")
            for row in rows
        ]

    @cached_property
    def divisor(self) -> float | None:
        return (float(np.abs(self.reading.x).max()) or 1) if self.reading and self.picture else None

    @cached_property
    def suggests_scaling(self) -> bool:
        return self.divisor > 20 if self.divisor else bool(self.reading and suggests_scaling(self.reading.x))

    @property
    def is_scaled(self) -> bool:
        return self.suggests_scaling if self.choices.scale is None else self.choices.scale

    @property
    def suggests_target_scaling(self) -> bool:
        return bool(self.reading and self.reading.targets is not None and suggests_scaling(self.reading.targets))

    @property
    def scales_targets(self) -> bool:
        asked = self.choices.target_scale
        has_targets = bool(self.reading and self.reading.targets is not None)
        return self.suggests_target_scaling if asked is None else asked and has_targets

    def validation(self, reading: Reading) -> Validation:
        return self.choices.validation(len(reading.x), reading.validation)

    def splits(self, reading: Reading) -> list[tuple[float | None, int, bool]]:
        """Each share on offer, or None for the file's own split, with the rows it holds out and if it is in force."""
        classes = len(set(reading.y)) if reading.y else 1

        def rows(split: Validation) -> int:
            return len(split) if isinstance(split, list) else count_held_out(split, len(reading.x), classes)

        in_force = None if reading.validation and self.choices.held_out is None else self.validation(reading)
        offered = [(None, rows(reading.validation))] if reading.validation else []
        return [(share, count, share == in_force) for share, count in [*offered, *((s, rows(s)) for s in _SHARES)]]

    def data(self, reading: Reading) -> dict[str, Any]:
        """A set-up's `data`, with its tables still as arrays."""
        answers = {"y": reading.y} if reading.targets is None else {"targets": reading.targets}
        return answers | {
            "x": reading.x,
            "columns": reading.features,
            "fill": reading.fill,
            "notation": [one and asdict(one) for one in reading.notation or ()] or None,
            "words": list(map(asdict, reading.words)) or None,
            "image": self._image,
            "pixel_order": "columns" if self._is_by_columns else "rows",
            "scale": ("largest" if self.picture else "standard") if self.is_scaled else "none",
            "target_scale": "standard" if self.scales_targets else "none",
            "validation": self.validation(reading),
            **_record_of_the_file(reading),
        }


def _record_of_the_file(reading: Reading) -> dict[str, Any]:
    """What a JSON file says of its own columns holds while just those are the features."""
    grid = reading.roles.grid
    is_whole = grid.source.record and not reading.words and reading.features == grid.columns[: grid.source.labels[0]]
    return grid.source.record if is_whole else {}


def _picked(wanted: str | None, known: list[str]) -> list[int]:
    with suppress(Refusal):
        return pick_many(wanted or "", known, "", "")
    return []


def preview_of(content: bytes, choices: PageChoices) -> Preview:
    preview = Preview(choices)

    def roles_in(content: bytes) -> Roles:
        preview.source = preview.grid = preview.roles = None
        preview.source = read_source(content, choices)
        preview.grid = grid = grid_of(preview.source, choices)
        preview.roles = _ticked(roles_of(grid, _with_numbered_targets(grid, choices)), choices)
        return preview.roles

    try:
        refuse_if_too_wide(content, choices, roles_in)
        roles = roles_in(content)
        if not roles.features and (choices.untick or choices.only_ticked):
            raise Refusal("features", "no column is ticked; choose at least one")
        preview.reading = reading_of(roles, choices, choices.validation)
        preview.classes = preview.reading.classes
    except Refusal as refusal:
        preview.refusal = refusal
        preview.classes = refusal.counts if isinstance(refusal, WrongClassCount) else {}
    return preview


def _with_numbered_targets(grid: Grid, choices: PageChoices) -> Choices:
    """Columns called y1, y2 and so on are all targets."""
    targets = [name for name in grid.columns if _NUMBERED_TARGET.fullmatch(name)]
    is_open = not (choices.label or choices.task == "classes" or grid.source.labels)
    if is_open and 1 < len(targets) < len(grid.columns) and grid.columns[-len(targets) :] == targets:
        with suppress(Refusal):
            roles_of(grid, chosen := choices.model_copy(update={"label": ",".join(targets)}))
            return chosen
    return choices


def _ticked(roles: Roles, choices: PageChoices) -> Roles:
    usual = set() if choices.only_ticked else set(roles.features)
    ticked, unticked = set(choices.tick), set(choices.untick)
    features = [
        column
        for i, column in enumerate(roles.columns)
        if column not in roles.outputs and i not in unticked and (i in ticked or column in usual)
    ]
    return replace(roles, features=features)
