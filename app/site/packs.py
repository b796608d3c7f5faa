"""A pack is many files as one compressed download, since a plain host may compress nothing.

Unpacked, it is the length of a list in four bytes, that list of names and sizes as JSON, and then the contents in the
same order. `static/js/site/packs.js` reads it.
"""

import hashlib
import json
import lzma
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from app.site.tools import kept
from app.site.trimming import is_left_out

Files = dict[str, bytes]
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 5, "pb": 0}]


def files_in(folder: Path, under: PurePosixPath | str = "", left_out: Iterable[str] = ()) -> Files:
    names = (path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*")) if path.is_file())
    chosen = (name for name in names if not is_left_out(name, left_out))
    return {str(PurePosixPath(under, name)): (folder / name).read_bytes() for name in chosen}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def digest_of(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


def _compressed(content: bytes) -> bytes:
    """Not gzip, which a browser could unpack by itself: the download would be several megabytes larger."""
    return lzma.compress(content, check=lzma.CHECK_NONE, filters=_FILTERS)


def pack(files: Mapping[str, bytes], *, is_lasting: bool = False) -> bytes:
    """One that is the same in every build is compressed only once."""
    listing = json.dumps([(name, len(content)) for name, content in files.items()]).encode()
    whole = b"".join([len(listing).to_bytes(4, "little"), listing, *files.values()])
    if not is_lasting:
        return _compressed(whole)
    folder = kept("pack", (digest_of(whole), _FILTERS), lambda folder: write_files(folder, {"xz": _compressed(whole)}))
    return (folder / "xz").read_bytes()
