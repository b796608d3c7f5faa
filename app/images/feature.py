"""What pictures add to the playground: the gallery, the pad, and their own diagram and arithmetic."""

from app.images.arithmetic import ImageArithmetic
from app.images.commands import AddDrawing
from app.images.diagram import ImageDiagram
from app.images.gallery import gallery_of
from app.images.reading import PictureReading
from app.images.tiles import signed
from app.playground.frames import Panel
from app.playground.hosting import Feature
from app.playground.panels import position_key, shape_key, whole_key
from app.playground.scene import Scene
from app.runs.view import PAD_SIDE


def _gallery(scene: Scene) -> object:
    return scene.view.shows == "gallery" and whole_key(scene)


def _reading(scene: Scene) -> object:
    view = scene.view
    return view.drawing, view.shows == "pad" and (position_key(scene), view.picture)


FEATURE = Feature(
    panels={
        "image-tabs": Panel("images/tabs.html", lambda scene: (shape_key(scene), scene.view.shows)),
        "gallery": Panel("images/shown_gallery.html", _gallery, slow=True),
        "reading": Panel("images/reading.html", _reading),
    },
    commands=[AddDrawing],
    words={
        "image_arithmetic": ImageArithmetic,
        "image_diagram": ImageDiagram,
        "reading_asked_for": PictureReading.asked_for,
        "gallery_of": gallery_of,
        "signed_tile": signed,
        "pad_side": PAD_SIDE,
    },
)
