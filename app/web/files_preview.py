"""What the preview of a user's table shows. It shows as much as it can, so that a bad choice can be put right."""

from dataclasses import dataclass, replace

from app.data.tables import Choices, Grid, Reading, TooManyClasses, interpret, read_grid
from app.data.tables.choices import pick_many
from app.data.tables.classes import Label
from app.errors import Refusal


@dataclass(frozen=True)
class Preview:
    choices: Choices
    grid: Grid | None = None
    reading: Reading | None = None  # Beside a refusal, it only tells the columns' roles and the classes.
    refusal: Refusal | None = None

    @property
    def label(self) -> str:
        return self.reading.label if self.reading else self.choices.label or ""

    @property
    def doubts_the_layout(self) -> bool:
        """Whether a note sends the reader to a choice under “How the file is read”."""
        notes = self.reading.notes if self.reading else self.grid.notes if self.grid else []
        return any(choice in note for note in notes for choice in ("(header=", "(decimal=", "set encoding"))

    @property
    def data(self) -> dict[str, object] | None:
        """A set-up's `data`, if the table can be used as it is."""
        return self.reading.points | {"columns": self.reading.features} if self.reading and not self.refusal else None

    @property
    def kept_classes(self) -> list[Label]:
        labels = list(self.reading.classes) if self.reading else []
        if self.choices.classes is None:
            return [] if self.refusal else labels
        try:
            return [labels[i] for i in pick_many(self.choices.classes, list(map(str, labels)), "classes", "class")]
        except Refusal:
            return []


def preview_of(content: bytes, choices: Choices) -> Preview:
    preview = Preview(choices)
    try:
        grid = read_grid(content, choices)
        preview = replace(preview, grid=grid)
        try:
            return replace(preview, reading=interpret(grid, choices))
        except TooManyClasses as refusal:
            preview = replace(preview, refusal=refusal)
            commonest = max(refusal.counts, key=refusal.counts.__getitem__)
            two_classes = choices.model_copy(update={"classes": None, "positive": str(commonest)})
            return replace(preview, reading=interpret(grid, two_classes))
    except Refusal as refusal:
        return replace(preview, refusal=preview.refusal or refusal)
