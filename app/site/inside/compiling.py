"""Bytecode, made by the Python that will run it. Compiling in the browser would take most of a start."""

import py_compile
import zipfile
from importlib.util import cache_from_source
from pathlib import Path

from app.site import layout

# These read their own source, to learn what they may import later.
_READING_THEMSELVES = ("anyio/__init__.py", "anyio/abc/__init__.py")


def _compile(source: Path, target: Path | None, optimize: int) -> None:
    """With no target, it goes where Python looks for the bytecode of a source that is there."""
    target = target or Path(cache_from_source(str(source)))
    py_compile.compile(str(source), str(target), None, True, optimize, py_compile.PycInvalidationMode.UNCHECKED_HASH)


def _replace_sources(folder: Path) -> None:
    for source in list(folder.rglob("*.py")):
        if str(source.relative_to(folder)) in _READING_THEMSELVES:
            _compile(source, None, optimize=2)
        else:
            _compile(source, source.with_suffix(".pyc"), optimize=2)
            source.unlink()


def compile_libraries() -> None:
    _replace_sources(Path(layout.LIBRARIES))


def compile_the_standard_library() -> None:
    archive = Path(layout.STANDARD_LIBRARY)
    _replace_sources(sources := archive.with_suffix(""))
    with zipfile.ZipFile(archive, "w") as compiled:
        for file in sorted(sources.rglob("*.pyc")):
            compiled.writestr(zipfile.ZipInfo(str(file.relative_to(sources))), file.read_bytes())


def compile_the_application() -> None:
    """Its sources stay, because lessons and exports quote them. So do its assertions."""
    for source in Path(layout.APPLICATION, "app").rglob("*.py"):
        _compile(source, None, optimize=0)
