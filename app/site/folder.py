"""Putting a site into its folder, in place of an earlier one, and leaving the folder's other files alone."""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from app.site.packs import Files, write_files
from app.site.tools import CannotBuild

MANIFEST = "halfplane-site.json"
_HARMLESS = {".nojekyll"}


def _written_before(folder: Path) -> set[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return set(json.loads((folder / MANIFEST).read_bytes())["written"])
    return set()


def refuse_to_overwrite(folder: Path, names: Iterable[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise CannotBuild(f"{folder} is a file. Name a folder.")
    others = {name for name in names if (folder / name).exists()} - _written_before(folder) - _HARMLESS
    if others:
        raise CannotBuild(
            f"{folder / min(others)} is not from an earlier build, so it was not replaced. Name a new folder."
        )


def top_names(files: Iterable[str]) -> list[str]:
    return sorted({name.partition("/")[0] for name in files})


def put_in(folder: Path, files: Files) -> None:
    refuse_to_overwrite(folder, top_names(files))
    folder.mkdir(parents=True, exist_ok=True)
    earlier = _written_before(folder) - {MANIFEST}
    for path in [path for path in folder.iterdir() if path.name in earlier]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    # The manifest first, so that a build that is cut short can be replaced.
    write_files(folder, {MANIFEST: files[MANIFEST]} | files)
