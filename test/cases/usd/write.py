"""Has OpenUSD (usd-core) write one stage in each encoding, and puts its composed figures in expected.json."""

import json
import os
from pathlib import Path

import numpy as np
from PIL import Image
from pxr import Gf, Sdf, Usd, UsdGeom, UsdShade, UsdUtils

os.chdir(Path(__file__).parent)
Types = Sdf.ValueTypeNames


def prism(stage, path, outline, height=1):
    """Its two ends are single polygons, which may be concave."""
    n = len(outline)
    mesh = UsdGeom.Mesh.Define(stage, path)
    mesh.CreatePointsAttr([(x, y, z) for z in (0, height) for x, y in outline])
    faces = [[*reversed(range(n))], [*range(n, 2 * n)]]
    faces += [[k, (k + 1) % n, n + (k + 1) % n, n + k] for k in range(n)]
    mesh.CreateFaceVertexCountsAttr([len(face) for face in faces])
    mesh.CreateFaceVertexIndicesAttr([vertex for face in faces for vertex in face])
    mesh.CreateSubdivisionSchemeAttr("none")
    return mesh


def material(stage, path, colour=None, image=None):
    made = UsdShade.Material.Define(stage, path)
    surface = UsdShade.Shader.Define(stage, f"{path}/surface")
    surface.CreateIdAttr("UsdPreviewSurface")
    surface.CreateInput("roughness", Types.Float).Set(0.25)
    diffuse = surface.CreateInput("diffuseColor", Types.Color3f)
    if colour:
        diffuse.Set(colour)
    if image:
        texture = UsdShade.Shader.Define(stage, f"{path}/image")
        texture.CreateIdAttr("UsdUVTexture")
        texture.CreateInput("file", Types.Asset).Set(image)
        texture.CreateInput("wrapS", Types.Token).Set("clamp")
        diffuse.ConnectToSource(texture.CreateOutput("rgb", Types.Float3))
    made.CreateSurfaceOutput().ConnectToSource(surface.CreateOutput("surface", Types.Token))
    return made


def bind(thing, to):
    UsdShade.MaterialBindingAPI.Apply(thing.GetPrim()).Bind(to)


ELL = [(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (0, 2)]
WEDGE = [(0, 0), (2, 0), (0, 1)]
Path("parts").mkdir(exist_ok=True)
Image.fromarray(np.array([[(255, 0, 0), (0, 0, 255)]], np.uint8)).save("parts/paint.png")

part = Usd.Stage.CreateNew("parts/bracket.usdc")
part.SetDefaultPrim(UsdGeom.Xform.Define(part, "/bracket").GetPrim())
sizes = part.GetDefaultPrim().GetVariantSets().AddVariantSet("size")
for name, height in [("low", 1), ("high", 4)]:
    sizes.AddVariant(name)
    sizes.SetVariantSelection(name)
    with sizes.GetVariantEditContext():
        body = prism(part, "/bracket/body", ELL, height)
        uv = UsdGeom.PrimvarsAPI(body).CreatePrimvar("st", Types.TexCoord2fArray, "faceVarying")
        uv.Set([(x / 4, y / 4) for x, y in ELL])
        uv.SetIndices([vertex % 6 for vertex in body.GetFaceVertexIndicesAttr().Get()])
sizes.SetVariantSelection("low")
bind(body, material(part, "/bracket/painted", image="./paint.png"))
part.Save()

under = Usd.Stage.CreateNew("parts/under.usda")
prism(under, "/world/layered", WEDGE).AddTranslateOp().Set((99, 99, 99))
under.Save()

stage = Usd.Stage.CreateNew("scene.usda")
stage.GetRootLayer().subLayerPaths.append("./parts/under.usda")
stage.GetRootLayer().customLayerData = {"note": 'a "quoted" } ) text\nof two lines', "deep": {"list": 3}}
UsdGeom.SetStageUpAxis(stage, "Z")
UsdGeom.SetStageMetersPerUnit(stage, 0.001)
world = UsdGeom.Xform.Define(stage, "/world")
stage.SetDefaultPrim(world.GetPrim())
world.AddTranslateOp().Set((500000.125, 4000000.25, -3))
world.AddRotateZOp().Set(30)
stage.GetPrimAtPath("/world/layered").GetAttribute("xformOp:translate").Set((0, -9, 0))

for number, name in enumerate(["plain", "tall", "mirrored", "loaded"]):
    copy = UsdGeom.Xform.Define(stage, f"/world/{name}")
    if name == "loaded":
        copy.GetPrim().GetPayloads().AddPayload("./parts/bracket.usdc", "/bracket")
    else:
        copy.GetPrim().GetReferences().AddReference("./parts/bracket.usdc")
    copy.AddTranslateOp().Set((10 * number, 0, 0))
    if name == "tall":
        copy.GetPrim().GetVariantSet("size").SetVariantSelection("high")
    if name == "mirrored":
        copy.AddScaleOp().Set((-1, 2, 1))
    copy.GetPrim().SetInstanceable(True)

pivoted = prism(stage, "/world/pivoted", WEDGE)
pivoted.AddTranslateOp().Set((0, 10, 0))
pivoted.AddTranslateOp(opSuffix="pivot").Set((1, 2, 3))
pivoted.AddRotateZXYOp().Set((20, 50, -70))
pivoted.AddOrientOp(UsdGeom.XformOp.PrecisionHalf).Set(Gf.Quath(0.5, 0.5, -0.5, 0.5))
pivoted.AddTransformOp().Set(Gf.Matrix4d(1, 0.5, 0, 0, 0, 1, 0, 0, 0, 0, 2, 0, 1, 1, 1, 1))
pivoted.AddTranslateOp(opSuffix="pivot", isInverseOp=True)
bind(pivoted, material(stage, "/world/looks/green", (0, 1, 0)))
ends = UsdShade.MaterialBindingAPI(pivoted).CreateMaterialBindSubset("ends", [0, 1])
bind(ends, material(stage, "/world/looks/grey", (0.214041, 0.214041, 0.214041)))

left = prism(stage, "/world/left", WEDGE[::-1])
left.CreateOrientationAttr("leftHanded")
left.CreateDisplayColorPrimvar("uniform").Set([(1, 0, 0)] * 5)
moving = left.AddTranslateOp()
moving.Set((0, 20, 0), 1)
moving.Set((0, 40, 0), 24)

stage.CreateClassPrim("/kinds")
prism(stage, "/kinds/wedge", WEDGE, 3)
for name, arc in [("heir", "GetInherits"), ("internal", "GetReferences")]:
    heir = UsdGeom.Xform.Define(stage, f"/world/{name}")
    arcs = getattr(heir.GetPrim(), arc)()
    arcs.AddInherit("/kinds") if name == "heir" else arcs.AddInternalReference("/kinds")
    heir.AddTranslateOp().Set((len(name), 30, 0))
stage.GetPrimAtPath("/world/internal/wedge").GetAttribute("points").Set(
    [(x, y, z) for z in (0, 5) for x, y in WEDGE]
)

crowd = UsdGeom.PointInstancer.Define(stage, "/world/crowd")
member = prism(stage, "/world/crowd/member", WEDGE)
member.AddScaleOp().Set((1, 1, 2))
crowd.CreatePrototypesRel().AddTarget(member.GetPath())
crowd.CreateProtoIndicesAttr([0] * 20)
crowd.CreatePositionsAttr([(5 * k, 50, 0) for k in range(20)])
crowd.CreateOrientationsAttr([Gf.Quath(0.5, 0.5, 0.5, 0.5), Gf.Quath(1)] * 10)
crowd.CreateScalesAttr([(1, 1, 1 + k / 10) for k in range(20)])
crowd.CreateInvisibleIdsAttr([3])

prism(stage, "/world/hidden", WEDGE).MakeInvisible()
prism(stage, "/world/guide", WEDGE).CreatePurposeAttr("guide")
prism(stage, "/world/off", WEDGE).GetPrim().SetActive(False)
UsdGeom.BasisCurves.Define(stage, "/world/hair")
stage.Save()
stage.GetRootLayer().Export("scene.usdc")
UsdUtils.CreateNewUsdzPackage("scene.usdc", "scene.usdz")

TIME = Usd.TimeCode.EarliestTime()


def figures(mesh, matrix):
    """Of the polygons as they are, by their area vectors."""
    points = np.array([matrix.Transform(Gf.Vec3d(point)) for point in mesh.GetPointsAttr().Get(TIME)])
    starts = np.cumsum(mesh.GetFaceVertexCountsAttr().Get(TIME))[:-1]
    faces = [
        (points - points[0])[face]
        for face in np.split(np.array(mesh.GetFaceVertexIndicesAttr().Get(TIME)), starts)
    ]
    areas = [np.cross(face, np.roll(face, -1, 0)).sum(0) / 2 for face in faces]
    return {
        "faces": len(faces),
        "area": sum(np.linalg.norm(area) for area in areas),
        "volume": abs(sum(area @ face[0] for area, face in zip(areas, faces, strict=True))) / 3,
        "min": points.min(0).tolist(),
        "max": points.max(0).tolist(),
    }


parts = []
prims = iter(Usd.PrimRange.Stage(stage, Usd.TraverseInstanceProxies()))
for prim in prims:
    drawn = UsdGeom.Imageable(prim)
    if not drawn or drawn.ComputeVisibility() == "invisible" or drawn.ComputePurpose() == "guide":
        continue
    matrix = drawn.ComputeLocalToWorldTransform(TIME)
    if prim.IsA(UsdGeom.Mesh):
        parts.append(figures(UsdGeom.Mesh(prim), matrix))
    if prim.IsA(UsdGeom.PointInstancer):
        prims.PruneChildren()
        default = Usd.TimeCode.Default()
        parts += [
            figures(member, own * matrix) for own in crowd.ComputeInstanceTransformsAtTime(default, default)
        ]

scene = {"unit": "millimeter", "up": "z", "parts": parts}
Path("expected.json").write_text(json.dumps({"scene.usda scene.usdc scene.usdz": scene}) + "\n")
