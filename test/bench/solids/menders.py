"""Repairs meshes with a peer, each in a process of its own, since peers may crash or hang.

usage: menders.py PEER SECONDS INPUT.stl RESULT.stl [INPUT.stl RESULT.stl ...]
A mesh on which the peer fails, or uses more processor time than that, gets a result without faces.
"""

import multiprocessing
import resource
import sys
from pathlib import Path

import igl.copyleft.cgal
import meshlib.mrmeshnumpy as mn
import meshlib.mrmeshpy as mr
import numpy as np
import pymeshfix
from stl import read_stl, write_stl


def filled(path):
    mesh = mr.loadMesh(path)
    mr.uniteCloseVertices(mesh, 1e-6 * mesh.computeBoundingBox().diagonal(), True)
    fill_holes(mesh)
    return mesh


def fill_holes(mesh):
    params = mr.FillHoleParams()
    params.metric = mr.getUniversalMetric(mesh)
    for edge in mesh.topology.findHoleRepresentiveEdges():
        mr.fillHole(mesh, edge, params)


def arrays_of(mesh):
    mesh.pack()
    return mn.getNumpyVerts(mesh).astype(np.float64), mn.getNumpyFaces(mesh.topology).astype(np.int64)


def union(path):
    return igl.copyleft.cgal.mesh_boolean(*arrays_of(filled(path)), type_str="union")[:2]


def local(path):
    mesh = filled(path)
    degeneracies = mr.FixMeshDegeneraciesParams()
    degeneracies.maxDeviation = 1e-5 * mesh.computeBoundingBox().diagonal()
    degeneracies.tinyEdgeLength = degeneracies.maxDeviation / 10
    mr.fixMeshDegeneracies(mesh, degeneracies)
    crossings = mr.SelfIntersections.Settings()
    crossings.method = mr.SelfIntersections.Settings.Method.CutAndFill
    mr.SelfIntersections.fix(mesh, crossings)
    fill_holes(mesh)
    return arrays_of(mesh)


def meshfix(path):
    points, faces = read_stl(path)
    return pymeshfix.clean_from_arrays(points, faces.astype(np.int32), remove_smallest_components=False)


def mend(peer, seconds, source, result):
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    write_stl(result, *{"union": union, "local": local, "meshfix": meshfix}[peer](source))


if __name__ == "__main__":
    for source, result in zip(sys.argv[3::2], sys.argv[4::2], strict=True):
        child = multiprocessing.get_context("fork").Process(
            target=mend, args=(sys.argv[1], int(sys.argv[2]), source, result)
        )
        child.start()
        child.join()
        if not Path(result).exists():
            write_stl(result, np.zeros((0, 3)), np.zeros((0, 3), int))
