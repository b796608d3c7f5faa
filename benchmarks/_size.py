"""`python -m benchmarks --tiny` only shows that each benchmark still works. Its figures then mean nothing."""

import os
from typing import TypeVar

T = TypeVar("T")
TINY_VARIABLE = "BENCHMARK_TINY"


def sized(full: T, tiny: T) -> T:
    return tiny if os.environ.get(TINY_VARIABLE) else full
