"""Building a site: the application's pages, its scripts, and the packs from which a browser starts it."""

import json
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from app.base.folders import PACKAGE, STATIC, TEMPLATES
from app.site import layout, trimming
from app.site.folder import put_in, refuse_to_overwrite, top_names
from app.site.libraries import Libraries, compiled_libraries
from app.site.notices import notices
from app.site.packs import Files, digest_of, files_in, pack, write_files
from app.site.tools import Tools

_NAME = "halfplane_playground"
_STATIC_INSIDE = f"{layout.APPLICATION}/app/static/"
# The first parts of addresses that no page is drawn for. A site may have neighbours, so it answers only its own.
_OTHER_SECTIONS = ["api", "exports", "importing", "healthz", "hide.css", "openapi.json", "static"]
_AS_A_MODULE = b"""const exports = {}, module = { exports }, require = () => globalThis;
%b;
export const { XzReadableStream } = module.exports;
"""
# A usual .gitignore drops `lib/`, and a rule on line endings damages a pack. A user has no files in these folders.
_FOR_GIT = {
    f"{folder}/{name}": rule
    for folder in ("engine", "static")
    for name, rule in [(".gitignore", b"!*\n"), (".gitattributes", b"* -text -filter\n")]
}


class Built(NamedTuple):
    pages: int
    download: int  # In bytes, from a host that compresses nothing.


def _application(lessons: Files) -> Files:
    """Laid out as in a wheel, whether this is one or a checkout."""
    files = files_in(PACKAGE, "app", [*trimming.APPLICATION, "static/*", "templates/*"])
    files |= files_in(STATIC, "app/static", [name.removeprefix("static/") for name in trimming.APPLICATION])
    files |= files_in(TEMPLATES, "app/templates", trimming.APPLICATION)
    return files | {f"{layout.LESSONS.name}/{name}": content for name, content in lessons.items()}


def _versions(tools: Tools) -> Files:
    """All that `importlib.metadata` is ever asked for."""
    wheels = (record.stem.split("-") for record in sorted(tools.wheels.glob("*.dist-info")))
    return {
        f"{name}-{number}.dist-info/METADATA": f"Name: {name}\nVersion: {number}\n".encode()
        for name, number in [(_NAME, version(_NAME)), *wheels]
    }


def _drawn(tools: Tools, libraries: Libraries, lessons: Files) -> tuple[Files, dict[str, Any]]:
    """The application as the browser will hold it, and what `inside/drawing.py` drew with it."""
    with tempfile.TemporaryDirectory() as application, tempfile.TemporaryDirectory() as drawn:
        write_files(Path(application), _application(lessons) | _versions(tools))
        folders = {layout.APPLICATION: Path(application), layout.LIBRARIES: libraries.wheels, layout.DRAWN: Path(drawn)}
        tools.in_pyodide("app.site.inside.drawing:draw", folders, libraries.standard)
        return files_in(Path(application), layout.APPLICATION), json.loads(Path(drawn, "drawn.json").read_bytes())


def _runtime(tools: Tools, libraries: Libraries) -> Files:
    return {
        "/runtime/pyodide.asm.wasm": (tools.pyodide / "pyodide.asm.wasm").read_bytes(),
        str(layout.STANDARD_LIBRARY): libraries.standard.read_bytes(),
    }


def _page(address: str, html: str) -> Files:
    """Its addresses lead up to the site's folder. They all begin alike, so that `arrival.js` can tell them."""
    way_up = "./" + "../" * len(address.split("/") if address else []) + "."
    return {f"{address}/index.html".lstrip("/"): html.replace(layout.UNKNOWN_ROOT, way_up).encode()}


def _scripts(tools: Tools) -> dict[str, tuple[str, bytes]]:
    """Those that come from others, each with its address."""
    contents = {
        "pyodide": (tools.pyodide / "pyodide.mjs").read_bytes(),
        "emscripten": (tools.pyodide / "pyodide.asm.mjs").read_bytes(),
        "xz": _AS_A_MODULE % tools.xz_script.read_bytes(),
    }
    # Some hosts do not know that .mjs is a script.
    return {name: (f"engine/{name}-{digest_of(content)}.js", content) for name, content in contents.items()}


def _entry(module: str, static: str, build: dict[str, Any]) -> bytes:
    """A service worker cannot import as it goes, so its first lines name all that it needs."""
    scripts = build["scripts"]
    lines = [
        f'import {{ loadPyodide }} from "./{scripts["pyodide"]}";',
        f'import createPyodideModule from "./{scripts["emscripten"]}";',
        f'import {{ XzReadableStream }} from "./{scripts["xz"]}";',
        f'import {{ start }} from ".{static}/js/site/{module}.js";',
        f"start({json.dumps(build)}, {{ loadPyodide, createPyodideModule, XzReadableStream }});\n",
    ]
    return "\n".join(lines).encode()


def build(folder: Path, lessons: Files, say: Callable[[str], object]) -> Built:
    refuse_to_overwrite(folder, ["index.html"])
    say("Fetching Pyodide and the browser's libraries, unless an earlier build has.")
    tools = Tools()
    say("Compiling, and drawing the pages.")
    libraries = compiled_libraries(tools)
    with ThreadPoolExecutor() as threads:
        runtime = threads.submit(pack, _runtime(tools, libraries), is_lasting=True)
        wheels = threads.submit(pack, files_in(libraries.wheels, layout.LIBRARIES), is_lasting=True)
        application, drawn = _drawn(tools, libraries, lessons)
        static = {name: application.pop(name) for name in list(application) if name.startswith(_STATIC_INSIDE)}
        served = {f"/served/{name}": text.encode() for name, text in drawn["styles"].items()}
        waiting = {"/served/waiting.html": drawn["pages"]["open"].encode()}
        own = threads.submit(pack, application)
        # In the order of their downloads. Each is unpacked while the next one comes.
        packs = {"static": pack(static | served | waiting), "libraries": wheels.result(), "runtime": runtime.result()}
        packs["application"] = own.result()

    pack_addresses = {name: f"engine/{name}-{digest_of(content)}.pack" for name, content in packs.items()}
    scripts = _scripts(tools)
    files = {pack_addresses[name]: content for name, content in packs.items()} | dict(scripts.values())
    download = sum(map(len, files.values()))
    description = {
        "id": digest_of(*files.values()),
        "packs": {name: {"address": pack_addresses[name], "size": len(content)} for name, content in packs.items()},
        "scripts": {name: address for name, (address, _) in scripts.items()},
        "static": drawn["static"],
        "pages": list(drawn["pages"]),
        "sections": [*top_names(drawn["pages"]), *_OTHER_SECTIONS, *layout.ABSENT_SECTIONS],
        "environment": layout.ENVIRONMENT,
        "pyodide": json.loads((tools.pyodide / "pyodide-lock.json").read_bytes())["info"],
    }
    for address, html in drawn["pages"].items():
        files |= _page(address, html)
    for name, content in (static | served).items():
        files[f"{drawn['static'][1:]}/{name.removeprefix(_STATIC_INSIDE).removeprefix('/served/')}"] = content
    files |= {
        "service-worker.js": _entry("service_worker", drawn["static"], description),
        "background.js": _entry("background", drawn["static"], description),
        "404.html": drawn["lost"].encode(),
        "licences.txt": notices(tools).encode("utf-8-sig"),
        ".nojekyll": b"",  # Or GitHub Pages would go through the files as a blog's.
        **_FOR_GIT,
    }
    put_in(folder, files, description["sections"])
    return Built(len(drawn["pages"]), download)
