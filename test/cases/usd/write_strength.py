"""Has OpenUSD say which opinion wins on each prim of strength.usda, and save that file in binary."""

import json
import os
from pathlib import Path

from pxr import Usd, UsdGeom

os.chdir(Path(__file__).parent)
stage = Usd.Stage.Open("strength.usda")
stage.GetRootLayer().Export("strength.usdc")
cubes = [UsdGeom.Cube(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Cube)]
sizes = {cube.GetPrim().GetName(): cube.GetSizeAttr().Get() for cube in cubes}
Path("strength.json").write_text(json.dumps(sizes) + "\n")
