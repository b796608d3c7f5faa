"""The pictures in a lecturer's lesson. They go into the page itself, so no route reads the lessons' folder."""

from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote, urlsplit

PICTURE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".svg": "svg+xml"}
_MOST_KILOBYTES = 500


def embedded(folder: Path, address: str) -> str:
    """What to give a picture as its `src`. Raises ValueError with the reason if it cannot be shown."""
    if address.startswith("data:"):
        return address
    name = unquote(address)
    if urlsplit(address).netloc:
        raise ValueError(f"The picture “{name}” is not loaded if it is on another site. Put it in the lessons' folder.")
    file = (folder / name).resolve()
    if not file.is_relative_to(folder.resolve()):
        raise ValueError(f"The picture “{name}” is outside the lessons' folder. Put it inside.")
    if file.suffix.lower() not in PICTURE_TYPES:
        raise ValueError(f"The picture “{name}” must be a PNG, JPEG, GIF, WebP or SVG file.")
    try:
        if file.stat().st_size > 1000 * _MOST_KILOBYTES:
            raise ValueError(f"The picture “{name}” is larger than {_MOST_KILOBYTES} kB. Save a smaller one.")
        return f"data:image/{PICTURE_TYPES[file.suffix.lower()]};base64,{b64encode(file.read_bytes()).decode()}"
    except OSError as error:
        raise ValueError(f"The picture “{name}” cannot be read from the lessons' folder: {error.strerror}.") from None
