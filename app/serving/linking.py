"""A script and all that it imports as one file, so that a page needs two requests for its scripts and not seventy.

Each module becomes a function that returns its exports. They are kept by name on the page, so a module that is in two
files still runs once, and importing any module by its own address gives the page's instance. This understands the
plain `import` and `export` statements that `static/js` uses, and refuses any other. Bundlers need a build step.
"""

import posixpath
import re
from collections.abc import Callable
from graphlib import TopologicalSorter
from typing import NamedTuple

_IMPORT = re.compile(r'^import (?:\{(?P<names>[^}]*)\} from |\* as (?P<whole>\w+) from )?"(?P<path>\.[^"]+)";', re.M)
_EXPORT = re.compile(r"^export (?:\{\};|(?=const \{([\w\s,]*)\} =|(?:const|class|(?:async )?function\*?) (\w+)))", re.M)
_ANY_OTHER = re.compile(r"^(?:import|export)\b[^(].*", re.M)
_MODULES = 'const $modules = (globalThis[Symbol.for("halfplane.modules")] ??= {});'


class Module(NamedTuple):
    body: str
    imports: list[str]
    exports: str


def linked(name: str, read: Callable[[str], Module]) -> str:
    """Raises `ValueError` if modules import each other in a circle. Only `name` itself may `await` at its top level."""
    modules, waiting = dict[str, Module](), [name]
    while waiting:
        if (one := waiting.pop()) not in modules:
            modules[one] = read(one)
            waiting += modules[one].imports
    TopologicalSorter({one: module.imports for one, module in modules.items()}).prepare()
    parts = [_MODULES]
    for one in _in_order(name, modules, {}):
        start = "await (async () => {" if one == name and re.search(r"\bawait\b", modules[one].body) else "(() => {"
        parts.append(
            f'$modules["{one}"] ??= {start}\n{modules[one].body}\nreturn {{ {modules[one].exports} }};\n}})();'
        )
    return "\n".join([*parts, f'export const {{ {modules[name].exports} }} = $modules["{name}"];'])


def _in_order(name: str, modules: dict[str, Module], done: dict[str, None]) -> dict[str, None]:
    """That in which a browser runs them: each after its imports, and those as they are listed."""
    for imported in modules[name].imports:
        if imported not in done:
            _in_order(imported, modules, done)
    done[name] = None
    return done


def parsed(name: str, source: str) -> Module:
    imports, exports = [], []

    def take(found: re.Match[str]) -> str:
        imports.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), found["path"])))
        names = found["whole"] or "{" + (found["names"] or "").replace(" as ", ": ") + "}"
        return f'const {names} = $modules["{imports[-1]}"];'

    def give(found: re.Match[str]) -> str:
        exports.extend(re.findall(r"\w+", found[1] or found[2] or ""))
        return ""

    body = _EXPORT.sub(give, _IMPORT.sub(take, source))
    if other := _ANY_OTHER.search(body):
        raise ValueError(f"{name} cannot be linked: {other[0]}")
    return Module(body, imports, ", ".join(exports))
