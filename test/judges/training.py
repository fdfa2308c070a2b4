"""What NumPy and trimesh find in the files of the job Train.

training.py FOLDER NAME... prints the figures of each name's solid, samples and grid.
"""

import json
import sys

import numpy as np
import trimesh

CHECKED = 100


def worst_error(solid, points, distances):
    """trimesh's distances are positive inside."""
    return float(np.abs(trimesh.proximity.signed_distance(solid, points) + distances).max())


def judged(folder, name):
    read = trimesh.load_mesh(f"{folder}/solids/{name}.stl", process=False)
    # Larger, since trimesh's tolerances are absolute.
    solid = trimesh.Trimesh(read.vertices * 1000, read.faces)
    samples = dict(np.load(f"{folder}/samples/{name}.npz"))
    grid = np.load(f"{folder}/grids/{name}.npy")
    first = {key: 1000 * array[:CHECKED].astype(float) for key, array in samples.items()}
    cells = np.random.default_rng(0).integers(len(grid), size=(CHECKED, 3))
    centres = 1100 * ((cells + 0.5) / len(grid) - 0.5)
    errors = [
        worst_error(solid, first["surface"], 0),
        worst_error(solid, first["near"], first["near_distance"]),
        worst_error(solid, first["uniform"], first["uniform_distance"]),
        worst_error(solid, centres, 1000 * grid[tuple(cells.T)]),
    ]
    return {
        "longestSide": read.extents.max(),
        "arrays": {key: [str(array.dtype), *array.shape] for key, array in {**samples, "grid": grid}.items()},
        "errors": [error / 1000 for error in errors],
    }


print(json.dumps([judged(sys.argv[1], name) for name in sys.argv[2:]]))
