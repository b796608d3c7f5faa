"""The project's own source, read from its files and made to run in a notebook's one namespace."""

import ast
import re
from functools import cache

from app.base.folders import PACKAGE

_OWN_IMPORT = re.compile(r"^from app\b.* import (\([^)]*\)|.*)\n", re.MULTILINE)


@cache
def source(module: str, *, without: str = "", only: str = "") -> str:
    """A module such as `engine.network`, less the definitions named in `without` and the imports that only they use.

    With `only`, it is just the imports, constants and definitions named there.
    """
    text = (PACKAGE / f"{module.replace('.', '/')}.py").read_text(encoding="utf-8")
    if only:
        chosen = (node for node in ast.parse(text).body if _names(node) & set(only.split()))
        return "\n".join(ast.get_source_segment(text, node) or "" for node in chosen)
    lines: list[str | None] = [*text.splitlines()]
    for node in ast.parse(text).body:
        if _names(node) & set(without.split()):
            first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
            lines[first - 1 : node.end_lineno] = [None] * len(lines[first - 1 : node.end_lineno])
    kept = _OWN_IMPORT.sub("", "\n".join(line for line in lines if line is not None))
    return re.sub(r"\n{4,}", "\n\n\n", re.sub(r"\brandomness\.(?=\w)", "", kept)).strip()


def _names(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {alias.name for alias in node.names}
    if isinstance(node, ast.Assign):
        return set(map(ast.unparse, node.targets))
    return {node.name} if isinstance(node, ast.FunctionDef | ast.ClassDef) else set()
