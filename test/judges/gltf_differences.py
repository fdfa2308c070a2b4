"""Compares glTF files by structure, as the specification describes them. Arguments: pairs of files.

Prints, for each pair, the paths at which they differ. Each accessor, image and compressed stream stands in
the place that refers to it, as a digest of its content, so how the buffers are laid out makes no difference.
"""

import base64
import hashlib
import json
import struct
import sys
from pathlib import Path
from urllib.parse import unquote

COMPONENT_BYTES = {5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def digest(data):
    return hashlib.sha1(data).hexdigest()


class File:
    def __init__(self, path):
        self.folder, data = Path(path).parent, Path(path).read_bytes()
        if data[:4] == b"glTF":
            (length,) = struct.unpack_from("<I", data, 12)
            data, self.binary = data[20 : 20 + length], data[28 + length :]
        self.json = json.loads(data)

    def load(self, uri):
        if uri is None:
            return self.binary
        if uri.startswith("data:"):
            return base64.b64decode(uri.split(",")[1])
        return (self.folder / unquote(uri)).read_bytes()

    def bytes_of(self, view):
        data = self.load(self.json["buffers"][view["buffer"]].get("uri"))
        return data[view.get("byteOffset", 0) :][: view["byteLength"]]

    def view(self, index):
        return self.bytes_of(self.json["bufferViews"][index])

    def rows(self, place, count, size):
        view, start = self.json["bufferViews"][place["bufferView"]], place.get("byteOffset", 0)
        for packed in view.get("extensions", {}).values():
            return [self.bytes_of(packed), f"{start} {packed['mode']} {packed.get('filter')}".encode()]
        data, stride = self.bytes_of(view), view.get("byteStride", size)
        return [data[start + row * stride : start + row * stride + size] for row in range(count)]

    def accessor(self, index):
        accessor = self.json["accessors"][index]
        count, size = accessor["count"], COMPONENT_BYTES[accessor["componentType"]] * WIDTHS[accessor["type"]]
        rows = self.rows(accessor, count, size) if "bufferView" in accessor else [bytes(size)] * count
        if sparse := accessor.get("sparse"):
            places = self.rows(
                sparse["indices"], sparse["count"], COMPONENT_BYTES[sparse["indices"]["componentType"]]
            )
            for place, value in zip(places, self.rows(sparse["values"], sparse["count"], size), strict=True):
                rows[int.from_bytes(place, "little")] = value
        fields = {
            key: value for key, value in accessor.items() if key not in ("bufferView", "byteOffset", "sparse")
        }
        return {**fields, "values": digest(b"".join(rows))}

    def resolved(self):
        root = {
            key: value
            for key, value in self.json.items()
            if key not in ("accessors", "bufferViews", "buffers")
        }

        def resolve(holder, keys=None):
            for key in list(holder) if keys is None else [key for key in keys if key in holder]:
                holder[key] = self.accessor(holder[key])

        for primitive in [each for mesh in root.get("meshes", []) for each in mesh["primitives"]]:
            for attributes in [primitive["attributes"], *primitive.get("targets", [])]:
                resolve(attributes)
            resolve(primitive, ["indices"])
            if draco := primitive.get("extensions", {}).get("KHR_draco_mesh_compression"):
                draco["bufferView"] = digest(self.view(draco["bufferView"]))
        for node in root.get("nodes", []):
            resolve(node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {}))
        for skin in root.get("skins", []):
            resolve(skin, ["inverseBindMatrices"])
        for sampler in [each for animation in root.get("animations", []) for each in animation["samplers"]]:
            resolve(sampler, ["input", "output"])
        for image in root.get("images", []):
            image.pop("mimeType", None)
            image["content"] = digest(
                self.load(image.pop("uri")) if "uri" in image else self.view(image.pop("bufferView"))
            )
        for table in root.get("extensions", {}).get("EXT_structural_metadata", {}).get("propertyTables", []):
            for column in table["properties"].values():
                for key in column.keys() & {"values", "arrayOffsets", "stringOffsets"}:
                    column[key] = digest(self.view(column[key]))
        return root


def differences(a, b, path=""):
    if isinstance(a, dict) and isinstance(b, dict):
        for key in sorted(a.keys() | b.keys()):
            yield from differences(a.get(key), b.get(key), f"{path}/{key}")
    elif isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
        for index, (left, right) in enumerate(zip(a, b, strict=True)):
            yield from differences(left, right, f"{path}/{index}")
    elif a != b:
        yield path


paths = sys.argv[1:]
pairs = zip(paths[::2], paths[1::2], strict=True)
print(json.dumps([list(differences(File(a).resolved(), File(b).resolved())) for a, b in pairs]))
