"""The pieces that a page is made of. Each has a template, and a key that changes whenever its picture would.

A key is made only of contents and their hashes, so equal keys mean equal HTML on any run. That lets a frame leave out
what the page already shows, and lets everyone who follows a run share one rendering.
"""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache
from markupsafe import Markup

from app.http.rendering import render
from app.playground.scene import Scene


@dataclass(frozen=True)
class Panel:
    template: str  # Rendered with `scene`, `root` and `name`.
    key: Callable[[Scene], object]  # Its repr is hashed.
    slow: bool = False  # Too detailed to read at speed, so during Play it is redrawn only a few times a second.
    secondary: bool = False  # Left out of most of Play's frames, so that the plane keeps moving.
    judges: bool = False  # It says whether a task is solved, so a frame of Play that holds it sees to the tick.


PANELS: dict[str, Panel] = {}  # Every feature's, once it is installed.
_RENDERED_CHARACTERS = 12_000_000
_rendered: LRUCache[tuple[str, str, str], Markup] = LRUCache(_RENDERED_CHARACTERS, getsizeof=len)
_lock = Lock()


def key_of(scene: Scene, name: str) -> str:
    return hashlib.blake2b(repr(PANELS[name].key(scene)).encode(), digest_size=6).hexdigest()


def element_id(name: str) -> str:
    return name.replace(".", "-")


def draw(scene: Scene, name: str, root: str, key: str) -> Markup:
    # Weights may be as large as 1e100. What overflows is clipped where it is drawn.
    with np.errstate(all="ignore"):
        html = render(
            "playground/panel.html", scene=scene, root=root, name=name, key=key, kind=PANELS[name], id=element_id(name)
        )
    return Markup(html)


def panel(scene: Scene, name: str, root: str = "", key: str | None = None) -> Markup:
    """The panel's element. Pages and frames both come here, so they cannot differ."""
    key = key or key_of(scene, name)
    with _lock:
        html = _rendered.get((name, key, root))
    if html is None:
        html = draw(scene, name, root, key)
        if len(html) < _RENDERED_CHARACTERS:
            with _lock:
                _rendered[name, key, root] = html
    return html


def frame(scene: Scene, held: Mapping[str, str], root: str, *, lean: bool = False) -> tuple[str, dict[str, str]]:
    """The panels that differ from those held, as htmx partials, and their new keys."""
    wanted = [name for name in held if name in PANELS and not (lean and (PANELS[name].slow or PANELS[name].secondary))]
    keys = {name: key for name in wanted if (key := key_of(scene, name)) != held[name]}
    changed = [(element_id(name), panel(scene, name, root, key)) for name, key in keys.items()]
    return render("playground/frame.html", changed=changed), keys
