"""Putting a site into its folder, in place of an earlier one, and leaving the folder's other files alone."""

import json
from collections.abc import Collection, Iterable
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


def top_names(files: Iterable[str]) -> list[str]:
    return sorted({name.partition("/")[0] for name in files})


def refuse_to_overwrite(folder: Path, names: Collection[str]) -> None:
    """Or to move into someone else's subfolder, whose addresses the site would then answer."""
    if folder.exists() and not folder.is_dir():
        raise CannotBuild(f"{folder} is a file. Name a folder.")
    earlier = _written_before(folder)
    new = {*names, *top_names(names)} - {*earlier, *top_names(earlier), *_HARMLESS}
    if others := [name for name in new if (folder / name).exists()]:
        raise CannotBuild(
            f"{folder / min(others)} is not from an earlier build, so it was not replaced. Name a new folder."
        )


def put_in(folder: Path, files: Files, sections: list[str]) -> None:
    written = sorted([*files, MANIFEST])
    refuse_to_overwrite(folder, written)
    earlier = _written_before(folder) - {MANIFEST}
    tops = [path for path in folder.glob("*") if path.name in top_names(earlier)]
    for path in sorted([*tops, *(path for top in tops for path in top.rglob("*"))], reverse=True):
        if path.is_dir():
            with suppress(OSError):  # It holds someone else's file.
                path.rmdir()
        elif path.relative_to(folder).as_posix() in earlier:
            path.unlink()
    # The manifest first, so that a build that is cut short can be replaced.
    write_files(folder, {MANIFEST: json.dumps({"sections": sections, "written": written}).encode()} | files)
