"""trimesh's figures for each mesh file named."""

import json
import sys

import numpy as np
import trimesh


def figures(path):
    mesh = trimesh.load_mesh(path, process=False)
    raw = mesh.metadata.get("_ply_raw")
    positions, welded = np.unique(mesh.vertices, axis=0, return_inverse=True)
    mesh = trimesh.Trimesh(positions, welded.reshape(-1)[mesh.faces], process=False)
    mesh.density = 2.5
    angles = np.degrees(mesh.face_angles)
    lengths = mesh.edges_unique_length
    lowest = mesh.triangles[:, :, 1].max(axis=1) <= mesh.bounds[0, 1]
    leaning = (-mesh.face_normals[:, 1] > np.sin(np.radians(45.01))) & ~lowest
    middles = mesh.triangles_center.tolist() if raw else None
    faces = raw["face"]["data"] if raw else None
    return {
        "area": mesh.area,
        "volume": mesh.volume,
        "mass": mesh.mass,
        "centreOfMass": mesh.center_mass.tolist(),
        "inertia": mesh.moment_inertia.tolist(),
        "principalMoments": np.linalg.eigvalsh(mesh.moment_inertia).tolist(),
        "angles": [angles.min(), angles.max(), (angles.min(axis=1) < 10).mean()],
        "edgeLength": [lengths.min(), lengths.mean(), lengths.max()],
        "overhang": mesh.area_faces[leaning].sum(),
        "watertight": mesh.is_watertight,
        "middles": middles,
        "areas": mesh.area_faces.tolist() if raw else None,
        "faceProperties": {
            name: [None if np.isnan(value) else value for value in faces[name].tolist()]
            for name in (faces.dtype.names if raw else [])
            if faces[name].dtype.kind in "fu"
        },
    }


print(json.dumps([figures(path) for path in sys.argv[1:]]))
