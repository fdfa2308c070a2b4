"""Has CadQuery write the files of this folder, and puts its exact figures in expected.json."""

import json
from pathlib import Path

import cadquery as cq
from OCP.IGESControl import IGESControl_Writer

HERE = Path(__file__).parent
expected = {}


def record(name, shape, unit="millimeter", millimetres=1.0):
    box = shape.BoundingBox()
    expected[name] = {
        "unit": unit,
        "solids": len(shape.Solids()),
        "volume": sum(solid.Volume() for solid in shape.Solids()) / millimetres**3,
        "area": sum(face.Area() for face in shape.Faces()) / millimetres**2,
        "min": [value / millimetres for value in (box.xmin, box.ymin, box.zmin)],
        "max": [value / millimetres for value in (box.xmax, box.ymax, box.zmax)],
    }


def step(name, shape, unit="millimeter", symbol="MM", millimetres=1.0):
    shape.exportStep(str(HERE / name), write_pcurves=False, unit="MM", outputUnit=symbol)
    record(name, shape, unit, millimetres)


def iges(name, shape, as_solid, unit="millimeter", symbol="MM", millimetres=1.0):
    writer = IGESControl_Writer(symbol, int(as_solid))
    writer.AddShape(shape.wrapped)
    writer.Write(str(HERE / name))
    record(name, shape, unit, millimetres)


corners = [(x, y) for x in (-22, 22) for y in (-12, 12)]
plate = (
    cq.Workplane().box(60, 40, 6).edges("|Z").fillet(5).faces(">Z").workplane().pushPoints(corners).hole(5)
)
bolt = (
    cq.Workplane()
    .workplane(offset=3.1)
    .polygon(6, 9)
    .extrude(3)
    .faces("<Z")
    .workplane()
    .circle(2.3)
    .extrude(12)
)
bolts = cq.Assembly(name="bolts")
one = cq.Assembly(bolt, name="bolt", color=cq.Color(1, 0.8, 0.2))
for number, (x, y) in enumerate(corners):
    bolts.add(
        one, name=f"copy {number}" if number else "bolt", loc=cq.Location((x, y, 0), (0, 0, 1), 15 * number)
    )
mount = cq.Assembly(name="mount")
mount.add(plate, name="plate", color=cq.Color(0.2, 0.4, 0.8))
mount.add(bolts)
mount.add(
    cq.Solid.makeTorus(9, 3),
    name="seal",
    color=cq.Color(0.8, 0.2, 0.2),
    loc=cq.Location((0, 0, 6.1)),
)
mount.add(cq.Workplane().sphere(7), name="ball", loc=cq.Location((0, 0, 11.5)))
mount.export(str(HERE / "assembly.step"), write_pcurves=False)
record("assembly.step", mount.toCompound())

knob = cq.Workplane().circle(10).extrude(5).union(cq.Workplane().workplane(offset=5).sphere(6)).val()
step("far.step", cq.Solid.makeCone(10, 0, 20).moved(cq.Location((5e8, 4e9, 1e5), (1, 2, 3), 40)))
step("inches.stp", knob, "inch", "INCH", 25.4)
step("metres.stp", knob, "meter", "M", 1000)
rod = cq.Solid.makeCylinder(10, 30)
step("rod.step", rod)
step("with-wire.step", cq.Compound.makeCompound([rod, cq.Edge.makeLine((0, 0, 1), (0, 0, 9))]))
iges("solid.igs", knob, True, "inch", "IN", 25.4)
block = cq.Workplane().box(20, 20, 6).faces(">Z").hole(8)
iges("lost-face.iges", block.union(cq.Workplane().center(10, 10).sphere(5)).val(), False)
del expected["lost-face.iges"]
# Loose faces, every second one turned over.
rounded = block.edges("|Z").fillet(3).val()
faces = [cq.Shape.cast(face.wrapped.Reversed()) if k % 2 else face for k, face in enumerate(rounded.Faces())]
iges("surfaces.iges", cq.Compound.makeCompound(faces), False)
record("surfaces.iges", rounded)
hollow = cq.Solid.makeBox(10, 10, 10).cut(cq.Solid.makeBox(4, 4, 4, (3, 3, 3)))
step("touching.step", cq.Compound.makeCompound([hollow, cq.Solid.makeBox(10, 10, 10, (10, 0, 0))]))

(HERE / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")
