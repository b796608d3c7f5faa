"""What the papers are made from: the problems, the conventions and a seed."""

import hmac
import secrets
from time import monotonic

from pydantic import Field

from app.base.errors import within
from app.base.limits import MAX_WORK_SECONDS
from app.homework.generation import Generator
from app.homework.kinds import Conventions, ProblemOptions
from app.homework.own_setups import own_problem
from app.homework.problem import Numbers, Outline
from app.runs.setup import Seed, Strict

MOST_PROBLEMS = 10


def new_seed() -> int:
    return secrets.randbelow(10**9)


class Design(Strict):
    seed: Seed = Field(
        default_factory=new_seed, description="The same seed and key give the same papers. Random if left out."
    )
    problems: list[ProblemOptions] = Field(min_length=1, max_length=MOST_PROBLEMS)
    conventions: Conventions = Conventions()

    def generate(self, papers: int, key: str | None) -> tuple[list[Outline], list[list[Numbers]]]:
        """Each problem's outline, and each paper's numbers. The key keeps them from others who try the same seed."""
        deadline = monotonic() + MAX_WORK_SECONDS
        outlines, numbers = zip(
            *(self.problem(i, papers, key, deadline) for i in range(len(self.problems))), strict=True
        )
        return list(outlines), [list(paper) for paper in zip(*numbers, strict=True)]

    def problem(self, index: int, papers: int, key: str | None, deadline: float) -> tuple[Outline, list[Numbers]]:
        options = self.problems[index]
        with within(f"problems[{index}]"):
            if options.setup is not None:
                own = own_problem(index + 1, options, self.conventions.bias)
                return own.outline, [own.numbers] * papers
            seed = int.from_bytes(hmac.digest(key.encode(), str(self.seed).encode(), "sha256")) if key else self.seed
            generator = Generator(index + 1, options, self.conventions)
            return generator.outline, generator.numbers(papers, seed, deadline)
