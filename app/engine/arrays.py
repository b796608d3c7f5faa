"""Names for the arrays that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

# numpy converts a Python number on every call, which costs as much as a small layer's arithmetic.
ZERO = np.array(0.0)
ONE = np.array(1.0)
