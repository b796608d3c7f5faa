"""The engine's own lines, for a lesson to show beside a formula. Read from its files, they cannot go stale."""

import ast
from functools import cache
from pathlib import Path
from textwrap import dedent

from app import engine


def excerpt(names: str) -> str | None:
    """For names such as `perceptron.learn`. None if one of them is not a function of the engine."""
    bodies = [_bodies().get(name) for name in names.split()]
    return "\n".join(filter(None, bodies)) if bodies and all(bodies) else None


@cache
def _bodies() -> dict[str, str]:
    bodies = {}
    for path in Path(engine.__file__).parent.glob("*.py"):
        source = path.read_text(encoding="utf-8")
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef):
                first = node.body[1 if ast.get_docstring(node) else 0]
                lines = dedent("\n".join(source.splitlines()[first.lineno - 1 : node.end_lineno]))
                bodies[f"{path.stem}.{node.name}"] = f"# {node.name}, in engine/{path.name}\n{lines}\n"
    return bodies
