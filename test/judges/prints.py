"""What lib3mf and trimesh find in the files of the job Print.

prints.py SOLID HOLLOW PIECES ... takes any number of such threes, and prints a list of their figures.
"""

import json
import sys

import lib3mf
import trimesh

SAMPLES = 3000


def bodies_in(path):
    """The objects that the 3MF consortium's reader would hand to a slicer."""
    model = lib3mf.get_wrapper().CreateModel()
    model.QueryReader("3mf").ReadFromFile(path)
    items, bodies = model.GetBuildItems(), []
    while items.MoveNext():
        mesh = model.GetMeshObjectByID(items.GetCurrent().GetObjectResourceID())
        vertices = [vertex.Coordinates[:] for vertex in mesh.GetVertices()]
        faces = [triangle.Indices[:] for triangle in mesh.GetTriangleIndices()]
        bodies.append(trimesh.Trimesh(vertices, faces, process=False))
    return bodies


def judged(solid_path, hollow_path, pieces_path):
    (solid,), (hollow,), pieces = bodies_in(solid_path), bodies_in(hollow_path), bodies_in(pieces_path)
    points, _ = trimesh.sample.sample_surface(hollow, SAMPLES, seed=0)
    depths = trimesh.proximity.closest_point(solid, points)[1]
    kept = {tuple(vertex) for vertex in hollow.vertices}
    shells = hollow.split(only_watertight=False, repair=False)
    return {
        "bounds": solid.bounds.tolist(),
        # Of all that is not the outer surface, so the drains' own sides count against the wall.
        "walls": depths[depths > 1e-3].tolist(),
        "lostVertices": [vertex.tolist() for vertex in solid.vertices if tuple(vertex) not in kept],
        "sealedCavities": sum(int(shell.volume < 0) for shell in shells),
        "areVolumes": [bool(body.is_volume) for body in [solid, hollow, *pieces]],
        "hollowVolume": hollow.volume,
        "pieceVolumes": [piece.volume for piece in pieces],
    }


paths = sys.argv[1:]
print(json.dumps([judged(*paths[i : i + 3]) for i in range(0, len(paths), 3)]))
