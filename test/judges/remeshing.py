"""Judges remeshed files beside MeshLab's remeshing of the same input, at the same edge length.

usage: remeshing.py (INPUT OURS EDGE)...
Angles and volumes are trimesh's, distances MeshLab's, and tetrahedra Gmsh's.
"""

import json
import sys

import gmsh
import numpy as np
import pymeshlab
import trimesh

SAMPLES = 20_000


def distances(meshes, first, second):
    ways = [
        meshes.get_hausdorff_distance(
            sampledmesh=a, targetmesh=b, samplevert=True, sampleface=True, samplenum=SAMPLES
        )
        for a, b in ((first, second), (second, first))
    ]
    return {"max": max(way["max"] for way in ways), "rms": max(way["RMS"] for way in ways)}


def figures(meshes, number):
    mesh = trimesh.Trimesh(meshes[number].vertex_matrix(), meshes[number].face_matrix(), process=False)
    least = np.degrees(mesh.face_angles.min(axis=1))
    return {
        "triangles": len(least),
        "under10": int((least < 10).sum()),
        "leastAngle": least.min(),
        "meanEdge": mesh.edges_unique_length.mean(),
        "volume": mesh.volume,
        **distances(meshes, 0, number),
    }


def tetrahedra(path):
    """Of the file's own triangles, which Gmsh is not allowed to replace."""
    gmsh.clear()
    gmsh.merge(path)
    shell = gmsh.model.geo.addSurfaceLoop([tag for _, tag in gmsh.model.getEntities(2)])
    gmsh.model.geo.addVolume([shell])
    gmsh.model.geo.synchronize()
    gmsh.model.mesh.generate(3)
    tags = gmsh.model.mesh.getElementsByType(4)[0]
    volumes = gmsh.model.mesh.getElementQualities(tags, "volume")
    return {"count": len(tags), "volume": volumes.sum(), "leastVolume": volumes.min()}


def judged(source, ours, edge):
    meshes = pymeshlab.MeshSet()
    meshes.load_new_mesh(source)
    meshes.meshing_merge_close_vertices(threshold=pymeshlab.PercentageValue(1e-4))
    meshes.generate_copy_of_current_mesh()
    meshes.meshing_isotropic_explicit_remeshing(targetlen=pymeshlab.PureValue(float(edge)))
    meshes.load_new_mesh(ours)
    return {"meshlab": figures(meshes, 1), "ours": figures(meshes, 2), "tetrahedra": tetrahedra(ours)}


gmsh.initialize()
gmsh.option.setNumber("General.Terminal", 0)
print(json.dumps([judged(*sys.argv[at : at + 3]) for at in range(1, len(sys.argv), 3)]))
