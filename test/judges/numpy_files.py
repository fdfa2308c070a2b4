"""NumPy's side of the .npy and .npz tests: `write FOLDER` saves inputs, and `read FILE...` prints files."""

import json
import os
import sys

import numpy as np

POINTS = np.array([[0, 0, 0], [4, 0, 0], [0, 2, 0], [0, 0, 1], [4, 2, 0]])
FACES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])


class Trap:
    """Makes a folder when it is unpickled."""

    def __reduce__(self):
        return os.mkdir, ("unpickled",)


def changed(array, row, value):
    array = array.astype(type(value))
    array[row, 1] = value
    return array


def write(folder):
    os.chdir(folder)
    for code in ["<f2", "<f4", ">f4", "<f8", ">f8", "i1", "<u2", ">i2", "<i4", "<i8", ">i8", "<u8"]:
        np.save(f"points-{code.replace('<', 'le-').replace('>', 'be-')}.npy", POINTS.astype(code))
    np.save("points-fortran.npy", np.asfortranarray(POINTS))
    np.save("points-batch.npy", np.asfortranarray(POINTS[None]))
    with open("points-version-2.npy", "wb") as file:
        np.lib.format.write_array(file, POINTS, version=(2, 0))

    for vertices, faces in [("vertices", "faces"), ("verts", "triangles"), ("V", "F"), ("points", "f")]:
        np.savez(f"mesh-{vertices}.npz", **{vertices: POINTS, faces: FACES})
    np.savez("mesh-unnamed.npz", POINTS, FACES)
    np.savez_compressed("mesh-compressed.npz", v=POINTS, f=FACES.astype(float))
    np.savez("quad.npz", v=POINTS, f=[[0, 1, 4, 2]])
    np.savez(
        "rich.npz",
        v=POINTS - 3,
        f=FACES,
        rgb=np.uint8([[255, 0, 51]] * 5),
        vertex_normals=[[0, 0, 1.0]] * 5,
        heat=[1, 2, np.nan, 4, 5],
        label=FACES[:, 0] > 0,
        pose=np.eye(3),
        notes=np.array([Trap()]),
    )

    np.save("pickle.npy", np.array([Trap()]))
    np.savez("pickle.npz", vertices=np.array([Trap()]))
    np.save("transposed.npy", POINTS.T)
    np.save("wide.npy", np.ones((7, 4)))
    np.save("none.npy", np.ones((0, 3)))
    np.save("text.npy", np.array([["a"] * 3]))
    np.save("nan.npy", changed(POINTS, 3, np.nan))
    np.savez("past.npz", v=POINTS, f=changed(FACES, 2, 2**32 + 1))
    np.savez("negative.npz", v=POINTS, f=changed(FACES, 1, -1))
    np.savez("fraction.npz", v=POINTS, f=changed(FACES, 3, 0.5))
    np.savez("from-one.npz", v=POINTS[:4], f=FACES + 1)
    np.savez("flat.npz", v=POINTS, f=FACES.ravel())
    np.savez("weights.npz", kernel=np.eye(3), bias=np.ones(3))
    return sorted(os.listdir())


def read(*files):
    def told(array):
        return {"type": array.dtype.name, "values": array.tolist()}

    loaded = [np.load(file) for file in files]
    return [
        told(one) if isinstance(one, np.ndarray) else {k: told(v) for k, v in one.items()} for one in loaded
    ]


print(json.dumps({"write": write, "read": read}[sys.argv[1]](*sys.argv[2:])))
