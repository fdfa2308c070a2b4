"""Times one peer on one job, from arrays in memory to the result.

usage: peers.py JOB PEER FOLDER PARAMS
The mesh is in FOLDER's `positions` and `corners`, and the results are written beside them.
Each peer is a function that prepares its input, untimed, and returns the work to time.
"""

import ctypes
import importlib
import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np


def meshlib():
    return [importlib.import_module(f"meshlib.{name}") for name in ("mrmeshpy", "mrmeshnumpy")]


def cell_centres(low, high, size):
    axes = [a + (b - a) * (np.arange(size) + 0.5) / size for a, b in zip(low, high, strict=True)]
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 3)


def grid_libigl(points, faces, low, high, size):
    igl = importlib.import_module("igl")
    queries = cell_centres(low, high, size)
    points, faces = points.astype(np.float64), faces.astype(np.int64)
    return lambda: igl.fast_winding_number(points, faces, queries), lambda values: {"values": values}


def grid_meshlib(points, faces, low, high, size):
    mr, mn = meshlib()
    cell = (np.array(high) - low) / size
    to_mesh = mr.AffineXf3f(mr.Matrix3f.scale(*cell), mr.Vector3f(*(low + cell / 2)))

    def work():
        mesh, values = mn.meshFromFacesVerts(faces, points), mr.std_vector_float()
        mr.FastWindingNumber(mesh).calcFromGrid(
            values, mr.Vector3i(size, size, size), to_mesh, 2, mr.func_bool_from_float()
        )
        return values

    return work, lambda values: {"values": np.fromiter(values, np.float32).reshape(size, size, size).T}


def points_libigl(points, faces, other):
    igl = importlib.import_module("igl")
    points, faces, queries = points.astype(np.float64), faces.astype(np.int64), other.astype(np.float64)
    return lambda: igl.fast_winding_number(points, faces, queries), lambda values: {"values": values}


def points_meshlib(points, faces, other):
    mr, mn = meshlib()
    queries = mn.fromNumpyArray(other.astype(np.float64))

    def work():
        mesh, values = mn.meshFromFacesVerts(faces, points), mr.std_vector_float()
        mr.FastWindingNumber(mesh).calcFromVector(values, queries, 2, mr.FaceId(), mr.func_bool_from_float())
        return values

    return work, lambda values: {"values": np.fromiter(values, np.float32)}


def distance_libigl(points, faces, low, high, size):
    igl = importlib.import_module("igl")
    queries = cell_centres(low, high, size)
    points, faces = points.astype(np.float64), faces.astype(np.int64)
    sign = igl.SIGNED_DISTANCE_TYPE_PSEUDONORMAL
    return lambda: igl.signed_distance(queries, points, faces, sign), lambda found: {"values": found[0]}


def distance_meshlib(points, faces, low, high, size):
    mr, mn = meshlib()
    params = mr.MeshToDistanceVolumeParams()
    params.vol.origin, params.vol.dimensions = mr.Vector3f(*low), mr.Vector3i(size, size, size)
    params.vol.voxelSize = mr.Vector3f(*((np.array(high) - low) / size))

    def work():
        mesh = mn.meshFromFacesVerts(faces, points)
        return mr.meshToDistanceVolume(mr.MeshPart(mesh), params)

    return work, lambda volume: {"values": mn.getNumpy3Darray(volume)}


def as_mesh(result):
    return {"newPositions": result[0], "newCorners": result[1]}


def simplify_libigl(points, faces, target):
    igl = importlib.import_module("igl")
    points, faces = np.asfortranarray(points, np.float64), np.asfortranarray(faces)
    return lambda: igl.qslim(points, faces, target), as_mesh


def simplify_meshlib(points, faces, target):
    mr, mn = meshlib()

    def work():
        mesh, settings = mn.meshFromFacesVerts(faces, points), mr.DecimateSettings()
        settings.maxError, settings.maxDeletedFaces = 1e30, len(faces) - target
        # Its parallel mode, as its documentation recommends.
        settings.subdivideParts, settings.packMesh = 64, True
        mesh.packOptimally()
        mr.decimateMesh(mesh, settings)
        return mesh

    return work, lambda mesh: as_mesh((mn.getNumpyVerts(mesh), mn.getNumpyFaces(mesh.topology)))


def simplify_meshlab(points, faces, target):
    lab = importlib.import_module("pymeshlab")
    points = points.astype(np.float64)

    def work():
        meshes = lab.MeshSet()
        meshes.add_mesh(lab.Mesh(points, faces))
        meshes.meshing_decimation_quadric_edge_collapse(targetfacenum=target, preservetopology=True)
        return meshes.current_mesh().vertex_matrix(), meshes.current_mesh().face_matrix()

    return work, as_mesh


def simplify_meshoptimizer(points, faces, target):
    simplify = ctypes.CDLL(str(Path(sys.prefix, "lib", "libmeshoptimizer.so"))).meshopt_simplify
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    limit, options = ctypes.c_float, ctypes.c_uint
    simplify.argtypes = [pointer, pointer, size, pointer, size, size, size, limit, options, pointer]
    simplify.restype = size

    def work():
        kept = np.empty(faces.size, np.uint32)
        mesh = (faces.ctypes.data, faces.size, points.ctypes.data, len(points), 12)
        return points, kept[: simplify(kept.ctypes.data, *mesh, 3 * target, 1e30, 0, None)]

    return work, as_mesh


def normals_libigl(points, faces):
    igl = importlib.import_module("igl")
    points, faces = points.astype(np.float64), faces.astype(np.int64)
    weight = igl.PER_VERTEX_NORMALS_WEIGHTING_TYPE_ANGLE
    return lambda: igl.per_vertex_normals(points, faces, weight), lambda values: {"values": values}


def remesh_meshlib(points, faces, edge):
    mr, mn = meshlib()

    def work():
        mesh, settings = mn.meshFromFacesVerts(faces, points), mr.RemeshSettings()
        settings.targetEdgeLen, settings.packMesh = edge, True
        mr.remesh(mesh, settings)
        return mesh

    return work, lambda mesh: as_mesh((mn.getNumpyVerts(mesh), mn.getNumpyFaces(mesh.topology)))


def remesh_meshlab(points, faces, edge):
    lab = importlib.import_module("pymeshlab")
    points = points.astype(np.float64)

    def work():
        meshes = lab.MeshSet()
        meshes.add_mesh(lab.Mesh(points, faces))
        meshes.meshing_isotropic_explicit_remeshing(targetlen=lab.PureValue(edge))
        return meshes.current_mesh().vertex_matrix(), meshes.current_mesh().face_matrix()

    return work, as_mesh


def intersections_meshlib(points, faces):
    mr, mn = meshlib()

    def work():
        return mr.findSelfCollidingTriangles(mr.MeshPart(mn.meshFromFacesVerts(faces, points)))

    return work, lambda pairs: {"values": np.array([len(pairs)])}


def union_meshlib(points, faces, other):
    mr, mn = meshlib()

    def work():
        first, second = mn.meshFromFacesVerts(faces, points), mn.meshFromFacesVerts(faces, other)
        return mr.boolean(first, second, mr.BooleanOperation.Union)

    def arrays_of(result):
        result.mesh.pack()
        return as_mesh((mn.getNumpyVerts(result.mesh), mn.getNumpyFaces(result.mesh.topology)))

    return work, arrays_of


def union_manifold(points, faces, other):
    manifold = importlib.import_module("manifold3d")
    faces = faces.astype(np.uint32)

    def work():
        first, second = (manifold.Manifold(manifold.Mesh(each, faces)) for each in (points, other))
        return (first + second).to_mesh()

    return work, lambda mesh: as_mesh((mesh.vert_properties, mesh.tri_verts))


def main(job, peer, folder, params):
    points = np.fromfile(Path(folder, "positions"), np.float32).reshape(-1, 3)
    faces = np.fromfile(Path(folder, "corners"), np.int32).reshape(-1, 3)
    params = json.loads(params)
    if job in ("union", "points"):
        params["other"] = np.fromfile(Path(folder, "otherPositions"), np.float32).reshape(-1, 3)
    work, arrays_of = globals()[f"{job}_{peer.lower()}"](points, faces, **params)
    seconds = []
    while len(seconds) < 3 and sum(seconds) < 10:
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    for name, array in arrays_of(result).items():
        kind = np.uint32 if name == "newCorners" else np.float32
        np.ascontiguousarray(array, kind).tofile(Path(folder, name))
    print(1000 * statistics.median(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
