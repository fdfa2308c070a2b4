"""What lib3mf reads in each 3MF file named, and what Python's ZIP and XML readers find besides."""

import hashlib
import json
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import lib3mf
import numpy as np

WRAPPER = lib3mf.get_wrapper()
# Lists that follow the geometry. The figures of each mesh stand for them.
LISTS = {"vertices", "triangles", "triangleset", "colorgroup", "texture2dgroup"}
CORE = {"v1", "v2", "v3", "pid", "p1", "p2", "p3"}


def each(iterator, current):
    while iterator.MoveNext():
        yield getattr(iterator, current)()


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


def rows(transform):
    return [list(row) for row in transform.Fields]


def metadata(owner):
    group = owner.GetMetaDataGroup()
    return {
        data.GetKey(): data.GetValue() for data in map(group.GetMetaData, range(group.GetMetaDataCount()))
    }


def figures(corners):
    """Of some triangles, as an array of n x 3 x 3."""
    return {
        "triangles": len(corners),
        "area": np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1).sum() / 2,
        "volume": np.linalg.det(corners).sum() / 6,
        "low": corners.min(axis=(0, 1)).tolist(),
        "high": corners.max(axis=(0, 1)).tolist(),
    }


def corner_values(model, mesh, corners):
    """Each corner's place and then its colour or UV, for the triangles that have either."""
    found = []
    for face, own in enumerate(mesh.GetAllTriangleProperties()):
        for k, index in enumerate(own.PropertyIDs if own.ResourceID else []):
            kind = model.GetPropertyTypeByID(own.ResourceID)
            if kind == lib3mf.PropertyType.Colors:
                color = model.GetColorGroupByID(own.ResourceID).GetColor(index)
                found.append([*corners[face, k], color.Red, color.Green, color.Blue])
            elif kind == lib3mf.PropertyType.TexCoord:
                uv = model.GetTexture2DGroupByID(own.ResourceID).GetTex2Coord(index)
                found.append([*corners[face, k], uv.U, uv.V])
    return found


def mesh_of(model, mesh):
    points = np.array([list(vertex.Coordinates) for vertex in mesh.GetVertices()])
    corners = points[[list(triangle.Indices) for triangle in mesh.GetTriangleIndices()]]
    sets = map(mesh.GetTriangleSet, range(mesh.GetTriangleSetCount()))
    return {
        **figures(corners),
        "name": mesh.GetName(),
        "digest": digest(corners.tobytes()),
        "solid": mesh.IsManifoldAndOriented(),
        "sets": {own.GetName(): figures(corners[list(own.GetTriangleList())]) for own in sets},
        "values": corner_values(model, mesh, corners) if mesh.GetObjectLevelProperty()[2] else [],
    }


def by_lib3mf(path):
    model = WRAPPER.CreateModel()
    reader = model.QueryReader("3mf")
    reader.ReadFromFile(path)
    holders = each(model.GetComponentsObjects(), "GetCurrentComponentsObject")
    return {
        "structure": {
            "unit": model.GetUnit(),
            "metadata": metadata(model),
            "objects": [
                [own.GetModelResourceID(), own.GetName(), own.GetType(), metadata(own)]
                for own in each(model.GetObjects(), "GetCurrentObject")
            ],
            "components": [
                [
                    [part.GetObjectResource().GetModelResourceID(), rows(part.GetTransform())]
                    for part in map(own.GetComponent, range(own.GetComponentCount()))
                ]
                for own in holders
            ],
            "build": [
                [item.GetObjectResource().GetModelResourceID(), rows(item.GetObjectTransform())]
                for item in each(model.GetBuildItems(), "GetCurrent")
            ],
            "thumbnail": model.HasPackageThumbnailAttachment(),
        },
        "meshes": [mesh_of(model, mesh) for mesh in each(model.GetMeshObjects(), "GetCurrentMeshObject")],
        "warnings": sorted({reader.GetWarning(at)[1] for at in range(reader.GetWarningCount())}),
    }


def tree(element):
    counts = {"firstid", "lastid", "face_count"}
    attributes = {name: "n" if name in counts else value for name, value in element.attrib.items()}
    if element.tag.rpartition("}")[2] in LISTS:
        return [element.tag, attributes]
    return [element.tag, attributes, (element.text or "").strip(), *map(tree, element)]


def by_xml(path):
    """Each part without its geometry; the painted triangles; and those that PrusaSlicer's ranges name."""
    parts, painted, objects, volumes, counts = {}, {}, {}, {}, []
    with zipfile.ZipFile(path) as archive:
        assert archive.testzip() is None
        contents = {name: archive.read(name) for name in archive.namelist()}
    for name, data in sorted(contents.items()):
        if not (name.endswith((".model", ".config")) and data.startswith(b"<")):
            parts[name] = digest(data)
            continue
        root = ElementTree.fromstring(data)
        parts[name] = tree(root)
        for own in root.iterfind(".//{*}object[{*}mesh]"):
            points = np.array([[float(v.get(k)) for k in "xyz"] for v in own.iterfind(".//{*}vertex")])
            faces = own.findall(".//{*}triangle")
            corners = objects[own.get("id")] = points[[[int(f.get(f"v{k}")) for k in "123"] for f in faces]]
            for face, shape in zip(faces, corners, strict=True):
                for key in face.attrib.keys() - CORE:
                    painted.setdefault(f"{key.rpartition('}')[2]}={face.get(key)}", []).append(shape)
        for own in root.iterfind("object"):
            for volume in own.iterfind("volume"):
                shapes = objects[own.get("id")][int(volume.get("firstid")) : int(volume.get("lastid")) + 1]
                volumes[volume.find("metadata[@key='name']").get("value")] = figures(shapes)
        counts += [int(own.get("face_count")) for own in root.iterfind(".//*[@face_count]")]
    paint = {key: {**figures(np.array(all)), "first": all[0].tolist()} for key, all in painted.items()}
    return {"parts": parts, "paint": paint, "volumes": volumes, "faceCounts": counts}


def read(path):
    return {**by_xml(path), **by_lib3mf(path)}


keys = [digest(Path(path).read_bytes()) for path in sys.argv[1:]]
found = {key: read(path) for key, path in dict(zip(keys, sys.argv[1:], strict=True)).items()}
print(json.dumps([found[key] for key in keys]))
