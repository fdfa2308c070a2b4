"""Binary STL, as points and faces."""

from pathlib import Path

import numpy as np

FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])


def read_stl(path):
    """Corners with equal coordinates become one point."""
    # Adding zero turns -0 into 0.
    corners = np.fromfile(path, FACET, offset=84)["corners"].reshape(-1, 3).astype(np.float64) + 0.0
    points, faces = np.unique(corners, axis=0, return_inverse=True)
    return points, faces.reshape(-1, 3).astype(np.int64)


def write_stl(path, points, faces):
    facets = np.zeros(len(faces), FACET)
    facets["corners"] = points[faces]
    Path(path).write_bytes(bytes(80) + len(faces).to_bytes(4, "little") + facets.tobytes())
