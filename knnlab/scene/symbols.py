"""The outlines of markers, shared by the screen and the figures so that both match."""

import numpy as np

from knnlab.core.arrays import Floats


def _polygon(corners: int, radii: tuple[float, ...], turn: float = 0.0) -> Floats:
    angles = np.radians(90 + turn) + np.linspace(0, 2 * np.pi, corners, endpoint=False)
    reach = np.resize(radii, corners)
    return np.column_stack([reach * np.cos(angles), reach * np.sin(angles)])


def _cross(arm: float, width: float, turn: float = 0.0) -> Floats:
    quarter = np.array([arm - width * 1j, arm + width * 1j, width + width * 1j])
    corners = np.concatenate([quarter * 1j**side for side in range(4)]) * np.exp(1j * turn)
    return np.column_stack([corners.real, corners.imag])


# Closed polygons, y upward, for a marker of size 1. All lie within 1 of the origin.
OUTLINES: dict[str, Floats] = {
    "circle": _polygon(32, (0.5,)),
    "triangle": _polygon(3, (0.68,)),
    "square": _polygon(4, (0.62,), 45),
    "diamond": _polygon(4, (0.64,)),
    "nabla": _polygon(3, (0.68,), 180),
    "pentagon": _polygon(5, (0.57,)),
    "left": _polygon(3, (0.68,), 90),
    "hexagon": _polygon(6, (0.55,)),
    "right": _polygon(3, (0.68,), -90),
    "hourglass": 0.48 * np.array([(-1, 1), (1, 1), (0.3, 0), (1, -1), (-1, -1), (-0.3, 0)]),
    "star": _polygon(10, (0.72, 0.31)),
    "plus": _cross(0.55, 0.16),
    "cross": _cross(0.58, 0.12, np.pi / 4),
    "tick": np.array(
        [(-0.55, 0.0), (-0.38, 0.17), (-0.17, -0.05), (0.38, 0.5), (0.55, 0.33), (-0.17, -0.4)]
    ),
    "pin": np.vstack([_polygon(16, (0.34,), 180)[3:-2] + np.array([0, 0.25]), [(0.0, -0.6)]]),
}
CLASS_SYMBOLS = (
    "circle", "triangle", "square", "diamond", "nabla", "pentagon", "left", "hexagon", "right",
    "hourglass",
)  # fmt: skip
