"""Has Blender 4 (bpy) export one scene as FBX, Collada and USDZ, and puts its figures in expected.json."""

import json
from pathlib import Path

import bpy
import numpy as np

HERE = Path(__file__).resolve().parent
bpy.ops.wm.read_factory_settings(use_empty=True)

image = bpy.data.images.new("checks", 64, 64)
rows, columns = np.mgrid[:64, :64]
pixels = np.where(((rows // 8 + columns // 8) % 2)[..., None], (0.95, 0.45, 0.1, 1), (0.95, 0.9, 0.8, 1))
pixels[48:] *= (0.15, 0.6, 1, 1)
image.pixels = pixels.ravel()
image.filepath_raw = str(HERE / "checks.png")
image.file_format = "PNG"
image.save()


def material(name, colour=None):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    base = made.node_tree.nodes["Principled BSDF"].inputs["Base Color"]
    if colour:
        base.default_value = colour
    else:
        texture = made.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image = image
        made.node_tree.links.new(texture.outputs["Color"], base)
    return made


bpy.ops.mesh.primitive_uv_sphere_add(segments=16, ring_count=8, radius=1.5, location=(0, 0, 1.5))
globe = bpy.context.object
globe.name = "globe"
globe.data.materials.append(material("checked"))
globe.data.shade_smooth()

outline = [(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (0, 2)]
ell = bpy.data.meshes.new("ell")
sides = [[k, (k + 1) % 6, 6 + (k + 1) % 6, 6 + k] for k in range(6)]
ell.from_pydata(
    [(x, y, z) for z in (0, 1) for x, y in outline], [], [[5, 4, 3, 2, 1, 0], [*range(6, 12)], *sides]
)
ell.materials.append(material("green", (0.033105, 0.318547, 0.132868, 1)))
ell.materials.append(material("red", (0.603827, 0.033105, 0.033105, 1)))
ell.polygons[1].material_index = 1

rig = bpy.data.objects.new("rig", None)
rig.location, rig.rotation_euler, rig.scale = (0, 1, 0), (0, 0, 0.3), (0.8, 0.8, 0.8)
bpy.context.collection.objects.link(rig)
for name, location, rotation, scale in [
    ("right", (2.5, -1, 0), (0.4, 0.2, 0.1), (1, 1, 1.5)),
    ("mirrored", (-2.5, 0, 0), (0, 0, 0), (-1, 1, 1)),
]:
    copy = bpy.data.objects.new(name, ell)
    copy.parent, copy.location, copy.rotation_euler, copy.scale = rig, location, rotation, scale
    bpy.context.collection.objects.link(copy)
bpy.context.view_layer.update()


def figures(thing, turn):
    points = np.array([thing.matrix_world @ vertex.co for vertex in thing.data.vertices]) @ turn
    faces = [points[list(polygon.vertices)] for polygon in thing.data.polygons]
    areas = [np.cross(face, np.roll(face, -1, 0)).sum(0) / 2 for face in faces]
    return {
        "name": thing.name,
        "faces": len(faces),
        "area": sum(np.linalg.norm(area) for area in areas),
        "volume": abs(sum(area @ face[0] for area, face in zip(areas, faces, strict=True))) / 3,
        "min": points.min(0).tolist(),
        "max": points.max(0).tolist(),
    }


def scene(unit, up, turn):
    return {"unit": unit, "up": up, "parts": [figures(o, turn) for o in bpy.data.objects if o.type == "MESH"]}


bpy.ops.export_scene.fbx(filepath=str(HERE / "scene.fbx"), path_mode="COPY", embed_textures=True)
bpy.ops.export_scene.fbx(
    filepath=str(HERE / "z-up.fbx"),
    path_mode="STRIP",
    axis_up="Z",
    axis_forward="Y",
    apply_scale_options="FBX_SCALE_ALL",
)
bpy.ops.wm.collada_export(filepath=str(HERE / "scene.dae"), triangulate=False, use_texture_copies=True)
bpy.ops.wm.usd_export(filepath=str(HERE / "scene.usdz"))
expected = {
    "scene.fbx": scene("centimeter", "y", 100 * np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])),
    "z-up.fbx scene.dae scene.usdz": scene("meter", "z", np.eye(3)),
}
(HERE / "expected.json").write_text(json.dumps(expected) + "\n")
