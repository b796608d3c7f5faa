"""Python's own library and the wheels, trimmed and compiled. That is done once, and kept in the user's cache."""

import shutil
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from app.site import layout, trimming
from app.site.packs import files_in, write_files
from app.site.tools import HERE, Tools, kept

_COMPILER = ["__init__.py", "layout.py", "inside/__init__.py", "inside/compiling.py"]


class Libraries(NamedTuple):
    standard: Path
    wheels: Path


def compiled_libraries(tools: Tools) -> Libraries:
    compiler = {f"app/site/{name}": (HERE / name).read_bytes() for name in _COMPILER}
    original, name = tools.pyodide / layout.STANDARD_LIBRARY.name, layout.STANDARD_LIBRARY.name

    def make(folder: Path) -> None:
        sources = (folder / "runtime" / name).with_suffix("")
        with zipfile.ZipFile(original) as archive:
            wanted = [one for one in archive.namelist() if not trimming.is_left_out(one, trimming.STANDARD)]
            archive.extractall(sources, wanted)
        write_files(folder / "wheels", files_in(tools.wheels, left_out=trimming.LIBRARIES))
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as threads:
            write_files(Path(scratch), compiler)
            folders = {
                layout.APPLICATION: Path(scratch),
                layout.LIBRARIES: folder / "wheels",
                layout.STANDARD_LIBRARY.parent: folder / "runtime",
            }
            jobs = [f"app.site.inside.compiling:{job}" for job in ("compile_libraries", "compile_the_standard_library")]
            list(threads.map(lambda job: tools.in_pyodide(job, folders, original), jobs))
        shutil.rmtree(sources)

    made_from = tools.pyodide.parent.name, tools.wheels.name, trimming.STANDARD, trimming.LIBRARIES, compiler
    folder = kept("compiled", made_from, make)
    return Libraries(folder / "runtime" / name, folder / "wheels")
