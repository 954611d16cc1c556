"""Names for the kinds of array that knnlab passes around. They are shared, so never written to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Texts = NDArray[np.object_]

# The label of a point without a class or a cluster.
NONE = -1

# Distances that agree to 12 digits are reported as equal. Their order is still the plain one.
TIE_TOLERANCE = 1e-12
