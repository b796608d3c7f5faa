"""A run document without what every Halfplane can make again: built-in points, their split, and a seeded start.

Links hold this, so those three must never change. The digest makes sure that a link opens as it was written or not at
all, and tests/exports/links.json has links that must always open.
"""

import hashlib
import json
from difflib import SequenceMatcher
from typing import Any

from pydantic import Field

from app.base.errors import Refusal
from app.data import builtin
from app.data.split import hold_out
from app.exports.positions import Fields, filled
from app.exports.schema import Splice
from app.runs.planning import Plan, layers_of, plan_of
from app.runs.points import data_fields, dataset_of
from app.runs.setup import Data, Setup, Share, Strict

# Opening a link is a GET by anyone, so it may not ask for much work.
MOST_NAMED_POINTS = 5_000


class ShortForm(Strict):
    document: dict[str, Any]
    built_in: Data | None = Field(None, description="Gives the set-up's `x`, and its `y` or `targets`.")
    changes: list[Splice] = Field([], description="What was edited in those points, from the last row to the first.")
    split: Share | None = Field(None, description="The share that gives the set-up's `validation`.")
    seeded_start: bool = Field(False, description="Whether the set-up's seed gives the first edit's `layers`.")
    digest: str


def shortened(document: Fields, plan: Plan) -> Fields:
    options, dataset, (first, *later) = plan.settings.data, plan.dataset, document["edits"]
    data, start = dict(document["setup"]["data"]), dict(first["position"])
    short = document | {"setup": document["setup"] | {"data": data}, "edits": [first | {"position": start}, *later]}
    fields: Fields = {"document": short, "digest": _digest(document)}
    if named := _named(plan):
        answers = _answers(data)
        changes = _changes(_points(Data.read(named)), data, answers)
        if sum(len(change.get("x", ())) for change in changes) < len(data["x"]):
            fields |= filled(built_in=named, changes=changes)
            del data["x"], data[answers]
    share = options.validation
    if isinstance(share, float) and share and (hold_out(dataset, share, options.seed) == dataset.held_out).all():
        fields["split"] = share
        data.pop("validation", None)
    if plan.settings.model.layers is None and start["layers"] == _starting_layers(plan):
        fields["seeded_start"] = True
        del start["layers"]
    return fields


def restored(fields: object) -> Fields:
    """Raises LookupError, TypeError or AttributeError if `document` is not even shaped like one."""
    short = ShortForm.read(fields)
    document = short.document
    data = document["setup"]["data"]
    if short.built_in:
        if (short.built_in.points or 0) > MOST_NAMED_POINTS:
            raise Refusal("link", f"A link may name up to {MOST_NAMED_POINTS:,} points.", 413)
        points = _points(short.built_in)
        for name in ("x", _answers(points)):
            data[name] = points[name]
            for change in short.changes:
                data[name][change.at : change.at + change.remove] = getattr(change, name)
    if short.split:
        whole = Data.read(data)
        if held_out := hold_out(dataset_of(whole), short.split, whole.seed).nonzero()[0].tolist():
            data["validation"] = held_out
    if short.seeded_start:
        setup = Setup.read(document["setup"])
        document["edits"][0]["position"]["layers"] = _starting_layers(plan_of(setup.settings(), dataset_of(setup.data)))
    if _digest(document) != short.digest:
        raise Refusal(
            "link", "This server cannot make the very points and weights that the link names. Ask for a file."
        )
    return document


def _named(plan: Plan) -> Fields | None:
    """With the defaults written out, so that those are free to change."""
    options = plan.settings.data
    if not options.name or (options.points or 0) > MOST_NAMED_POINTS:
        return None
    kind = builtin.BUILTINS[options.name]
    defaults = filled(points=kind.points, margin=options.name == "margin" and builtin.DEFAULT_MARGIN)
    defaults |= {"noise": kind.noise} if kind.kind == "generated" else {}
    chosen = {"name", "points", "noise", "margin", "columns", "classes", "seed"}
    return defaults | options.model_dump(mode="json", include=chosen, exclude_none=True)


def _points(named: Data) -> Fields:
    return data_fields(dataset_of(named), named)


def _answers(data: Fields) -> str:
    return "y" if "y" in data else "targets"


def _changes(old: Fields, new: Fields, answers: str) -> list[Fields]:
    before, after = ([*map(repr, zip(data["x"], data[answers], strict=True))] for data in (old, new))
    return [
        {"at": start} | filled(remove=end - start, x=new["x"][first:last], **{answers: new[answers][first:last]})
        for kind, start, end, first, last in reversed(SequenceMatcher(None, before, after).get_opcodes())
        if kind != "equal"
    ]


def _starting_layers(plan: Plan) -> list[Fields]:
    return [dict(layer) for layer in layers_of(plan.network, plan.starting_params())]


def _digest(document: Fields) -> str:
    remade = [document["setup"]["data"], document["edits"][0]["position"]["layers"]]
    return hashlib.sha256(json.dumps(remade, sort_keys=True).encode()).hexdigest()[:12]
