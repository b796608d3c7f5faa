"""The design of homework that has been set, for its latecomers and for setting it again."""

from sqlalchemy import select

from app.homework.problems.design import Design
from app.homework.problems.kinds import KINDS, Conventions, ProblemOptions
from app.homework.problems.problem import Problem
from app.homework.problems.worksheet import solved
from app.homework.records import Homework
from app.homework.store import HomeworkStore
from app.homework.tables import homework


def design_of(store: HomeworkStore, it: Homework) -> Design:
    with store.engine.connect() as connection:
        stored = connection.scalar(select(homework.c.design).filter_by(id=it.id))
    if stored:
        return Design.model_validate_json(stored)
    # Early releases stored only the papers. Any one of them spells the design out.
    problems = store.papers(it, 1, 1)[0].problems
    return Design(seed=it.seed, problems=[_options(one) for one in problems], conventions=_conventions(problems))


def _options(problem: Problem) -> ProblemOptions:
    outline = problem.outline
    name, kind = next(pair for pair in KINDS.items() if pair[0] == outline.kind)
    data, model, training = (problem.numbers.setup[part] for part in ("data", "model", "training"))
    sizes = {
        "inputs": len(data["x"][0]),
        "hidden": sum(model["hidden"]),
        "points": len(data["x"]),
        "steps": outline.steps,
        "batch": training["batch_size"],
    }
    if "updates" in kind.sizes:
        sheet = solved(problem)
        sizes["updates"] = sum(bool(sheet.perceptron_error(step).any()) for step in range(1, outline.steps + 1))
    has_own_activation = model["hidden"] and model["activation"] != model["output"]
    return ProblemOptions(
        kind=name,
        **{size: sizes[size] for size in kind.sizes},
        learning_rate=training["learning_rate"] if kind.rate else None,
        activation=model["activation"] if has_own_activation else None,
    )


def _conventions(problems: list[Problem]) -> Conventions:
    setup = problems[0].numbers.setup
    has_mse = any(problem.numbers.setup["training"]["loss"] == "mse" for problem in problems)
    return Conventions(
        tie=setup["model"]["tie"],
        coding=setup["training"]["coding"],
        loss="mse" if has_mse else "squared",
        reduction=setup["training"]["reduction"],
        bias=problems[0].outline.bias,
    )
