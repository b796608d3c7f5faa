"""From a run to the JSON of its notebook."""

import json
import re
from typing import Any

import numpy as np

from app.base import offload
from app.exports.notebook import literals
from app.exports.notebook.source import source
from app.exports.notebook.stretch import stretch_of
from app.exports.row_reader import columns_literal, row_reader
from app.exports.templating import render_text
from app.runs.planning import Plan
from app.runs.points import data_fields, scaling_fields
from app.runs.run import Run
from app.training.history import column

_CURVES = ("epoch", "train_loss", "validation_loss", "train_error", "validation_error")
_MOST_CURVE_POINTS = 500
# In the template, a cell of code is a fenced block. Words after `python` are its title, and fold it away.
_CODE = re.compile(r"^```python ?([^\n]*)\n(.*?)\n```$", re.MULTILINE | re.DOTALL)
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def notebook_text(run: Run) -> str:
    plan, history = run.plan, run.moment.history
    offload.restart_if_large(cells=plan.dataset.x.size + 10 * plan.network.size)
    kept = np.unique(np.linspace(0, len(history) - 1, _MOST_CURVE_POINTS).round().astype(int))
    text = render_text(
        "exports/notebook.md.jinja",
        plan=plan,
        moment=run.moment,
        axes=run.head.view.fitted(plan).axes,
        stretch=stretch_of(run),
        curves=np.column_stack([column(history[kept], name) for name in _CURVES]),
        about=literals.mapping(_about(plan)),
        row_reader=row_reader(plan),
        file_columns=columns_literal(plan, "columns"),
        source=source,
        array=literals.array,
        arguments=literals.arguments,
    )
    cells = [cell | {"id": f"cell-{index}"} for index, cell in enumerate(_cells(text), 1)]
    notebook = {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


def _about(plan: Plan) -> dict[str, Any]:
    """What a model that has been to another library no longer knows of its data."""
    data = data_fields(plan.dataset.keeping(np.arange(0)), plan.settings.data)
    data = {name: value for name, value in data.items() if name not in ("x", "y", "targets", "seed")}
    return {
        "data": data | scaling_fields(plan.dataset, plan.settings.data),
        "inputs": plan.network.inputs,
        "model": plan.settings.model.model_dump(include={"features", "degree"}),
        "training": plan.settings.training.model_dump(include={"coding", "multiclass"}),
    }


def _cells(text: str) -> list[dict[str, Any]]:
    pieces, cells = [*_CODE.split(text), "", ""], []
    for prose, title, code in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if prose.strip():
            cells.append(_cell("markdown", prose))
        if code:
            # Jupyter folds a cell by the first, and Colab by the second and the comment.
            folded = {"jupyter": {"source_hidden": True}, "cellView": "form"} if title else {}
            heading = f"# @title {title}\n" if title else ""
            cells.append(_cell("code", heading + code) | {"metadata": folded, "execution_count": None, "outputs": []})
    return cells


def _cell(kind: str, text: str) -> dict[str, Any]:
    return {"cell_type": kind, "metadata": {}, "source": text.strip().splitlines(keepends=True)}
