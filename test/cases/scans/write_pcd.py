"""Writes the PCD and text files in this folder, and cloud.json with the cloud that they all hold.

Needs Open3D, and pandas. Open3D must read back from its files what it was given.
"""

import json
from pathlib import Path

import numpy as np
import open3d as o3d
import pandas as pd

FOLDER = Path(__file__).parent
random = np.random.default_rng(1)
points = random.integers(-4000, 4000, (40, 3)) / 64
colours = np.repeat(random.integers(0, 256, (10, 3), np.uint8), 4, axis=0)
normals = random.normal(size=(40, 3))
normals /= np.linalg.norm(normals, axis=1, keepdims=True)
labels = np.arange(40, dtype=np.int32) // 8 - 2
survey = points + [665187.522077, 5648349.895035, 241.767693]

cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points))
cloud.colors = o3d.utility.Vector3dVector(colours / 255)
cloud.normals = o3d.utility.Vector3dVector(normals)
tensors = o3d.t.geometry.PointCloud(survey)
tensors.point.colors, tensors.point.label = colours, labels[:, None]

for encoding in ("ascii", "binary", "compressed"):
    options = {"write_ascii": encoding == "ascii", "compressed": encoding == "compressed"}
    path = str(FOLDER / f"open3d-{encoding}.pcd")
    o3d.io.write_point_cloud(path, cloud, **options)
    back = o3d.io.read_point_cloud(path)
    assert np.array_equal(back.points, points) and np.allclose(back.colors, colours / 255)
    path = str(FOLDER / f"survey-{encoding}.pcd")
    o3d.t.io.write_point_cloud(path, tensors, **options)
    assert np.allclose(o3d.t.io.read_point_cloud(path).point.positions.numpy(), survey, rtol=0, atol=1e-3)

for extension in ("xyz", "xyzn", "xyzrgb", "pts"):
    o3d.io.write_point_cloud(str(FOLDER / f"open3d.{extension}"), cloud)
np.savetxt(FOLDER / "numpy.xyz", points, header="x y z")
pd.DataFrame(points).to_csv(FOLDER / "pandas-unnamed.csv")
table = pd.DataFrame(
    dict(zip(["label", "X", "Y", "Z", "R", "G", "B"], [labels, *points.T, *colours.T], strict=True))
)
table.to_csv(FOLDER / "pandas-german.csv", sep=";", decimal=",", encoding="utf-8-sig", index=False)

values = {
    "points": points,
    "colours": colours,
    "normals": normals.round(7),
    "labels": labels,
    "survey": survey,
}
(FOLDER / "cloud.json").write_text(
    json.dumps({name: array.ravel().tolist() for name, array in values.items()}) + "\n"
)
