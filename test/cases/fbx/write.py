"""Writes a text FBX file whose nodes use every part of a transform, and has ufbx say where they stand."""

import json
import os
from pathlib import Path

import numpy as np
import ufbx

HERE = Path(__file__).parent
random = np.random.default_rng(1)
RANGES = {"Lcl Scaling": (0.5, 2), "GeometricScaling": (0.5, 2)}
RANGES |= dict.fromkeys(["Lcl Rotation", "PreRotation", "PostRotation", "GeometricRotation"], (-180, 180))
RANGES |= dict.fromkeys(["Lcl Translation", "GeometricTranslation", "RotationOffset"], (-9, 9))
RANGES |= dict.fromkeys(["RotationPivot", "ScalingOffset", "ScalingPivot"], (-9, 9))
POINTS = np.array([(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)])
FACES = [(0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)]

objects, connections = [], []
for node in range(12):
    fields = {name: ",".join(f"{v:.1f}" for v in random.uniform(*span, 3)) for name, span in RANGES.items()}
    fields |= {"RotationActive": 1, "RotationOrder": node % 6, "InheritType": node % 3}
    lines = "".join(f'\t\t\tP: "{name}", "", "", "",{value}\n' for name, value in fields.items())
    objects.append(f'\tModel: {10 + node}, "Model::node {node}", "Mesh" {{\n')
    objects.append(f"\t\tProperties70:  {{\n{lines}\t\t}}\n\t}}\n")
    connections.append(f'\tC: "OO",{10 + node},{9 + node if node % 4 else 0}\n\tC: "OO",1,{10 + node}\n')

(HERE / "pivots.fbx").write_text(f"""; FBX 7.5.0 project file
FBXHeaderExtension:  {{\n\tFBXVersion: 7500\n}}
Objects:  {{
\tGeometry: 1, "Geometry::", "Mesh" {{
\t\tVertices: *12 {{\n\t\t\ta: {",".join(map(str, POINTS.ravel()))}\n\t\t}}
\t\tPolygonVertexIndex: *12 {{\n\t\t\ta: {",".join(f"{a},{b},{~c}" for a, b, c in FACES)}\n\t\t}}
\t}}
{"".join(objects)}}}
Connections:  {{
{"".join(connections)}}}
""")

scene = ufbx.load_file(str(HERE / "pivots.fbx"))
nodes = list(scene.nodes)
parts = []
for node in nodes[1:]:
    to_world = node.geometry_to_world
    matrix = np.array([(c.x, c.y, c.z) for c in (to_world.c0, to_world.c1, to_world.c2, to_world.c3)])
    points = POINTS @ matrix[:3] + matrix[3]
    areas = [np.cross(b - a, c - a) / 2 for a, b, c in points[np.array(FACES)]]
    parts.append(
        {
            "name": node.name,
            "faces": len(FACES),
            "area": np.linalg.norm(areas, axis=1).sum(),
            "volume": abs(np.linalg.det(matrix[:3])),
            "min": points.min(0).tolist(),
            "max": points.max(0).tolist(),
        }
    )
expected = {"pivots.fbx": {"unit": "centimeter", "up": "y", "parts": parts}}
(HERE / "expected.json").write_text(json.dumps(expected) + "\n")
# The binding may crash as it frees the scene.
os._exit(0)
