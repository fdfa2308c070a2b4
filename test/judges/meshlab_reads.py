"""Prints what MeshLab finds in each file."""

import json
import sys

import pymeshlab


def shown_colours(meshes):
    """The colour that its texture gives the first corner of each face."""
    meshes.meshing_vertex_attribute_seam(texcoordmode="Wedge")
    meshes.compute_color_from_texture_per_vertex()
    mesh = meshes.current_mesh()
    return mesh.vertex_color_matrix()[mesh.face_matrix()[:, 0]].tolist()


def read(path):
    meshes = pymeshlab.MeshSet()
    meshes.load_new_mesh(path)
    mesh = meshes.current_mesh()
    found = {
        "points": mesh.vertex_matrix()[mesh.face_matrix()].tolist(),
        "textures": len(mesh.textures()),
    }
    if mesh.has_vertex_color():
        found["colours"] = mesh.vertex_color_matrix()[mesh.face_matrix()].tolist()
    if mesh.has_face_color():
        found["faceColours"] = mesh.face_color_matrix().tolist()
    if mesh.has_wedge_tex_coord():
        found["uvs"] = mesh.wedge_tex_coord_matrix().tolist()
        found["shown"] = shown_colours(meshes)
    elif mesh.has_vertex_tex_coord():
        found["uvs"] = mesh.vertex_tex_coord_matrix()[mesh.face_matrix()].tolist()
    return found


print(json.dumps([read(path) for path in sys.argv[1:]]))
