"""Has VTK, meshio and Gmsh write the files of this folder, and notes in expected.json what they find in them.

Needs `pip install vtk meshio gmsh`. The files of one entry hold the same mesh, as reading them back proves.
"""

import itertools
import json
import os
import re
from pathlib import Path

import gmsh
import meshio
import numpy as np
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as model
from vtkmodules import vtkFiltersCore as filters
from vtkmodules import vtkIOLegacy as legacy
from vtkmodules import vtkIOXML as xml
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkFiltersGeneral import vtkDataSetTriangleFilter
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter, vtkUnstructuredGridGeometryFilter
from vtkmodules.vtkFiltersParallel import vtkExtractUnstructuredGridPiece
from vtkmodules.vtkFiltersSources import vtkCellTypeSource, vtkSphereSource
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

os.chdir(Path(__file__).parent)
expected = {}


def through(algorithm, data):
    algorithm.SetInputData(data)
    algorithm.Update()
    return algorithm.GetOutput()


def sizes(data, name):
    return vtk_to_numpy(through(vtkCellSizeFilter(), data).GetCellData().GetArray(name))


def weights(points):
    """Differ from place to place, so that a value in the wrong place changes a sum."""
    return 1 + np.asarray(points, float) @ [1, 0.37, 0.11]


def weighted(values, factors):
    """For each component. NaN counts as -1."""
    return (factors @ np.nan_to_num(np.asarray(values, float).reshape(len(factors), -1), nan=-1)).tolist()


def facts(data):
    """Of the surface that VTK finds: point fields summed over distinct points, and cell fields by area."""
    skin = data
    # Only this filter matches the sides of all curved cells, but it leaves walls beside voxels and polyhedra.
    if data.IsA("vtkUnstructuredGrid") and not data.GetCell(data.GetNumberOfCells() - 1).IsLinear():
        skin = through(vtkUnstructuredGridGeometryFilter(), data)
    cutter = filters.vtkTriangleFilter()
    cutter.PassLinesOff()
    cutter.PassVertsOff()
    surface = through(cutter, through(vtkDataSetSurfaceFilter(), skin))
    points = vtk_to_numpy(surface.GetPoints().GetData())
    triangles = vtk_to_numpy(surface.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    areas, used = sizes(surface, "Area"), np.unique(triangles)
    used = used[np.unique(np.round(points[used], 6) + 0, axis=0, return_index=True)[1]]
    fields = {}
    for group, rows, factors in [
        (surface.GetPointData(), used, weights(points[used])),
        (surface.GetCellData(), slice(None), areas * weights(points[triangles].astype(float).mean(axis=1))),
    ]:
        for array in filter(None, map(group.GetArray, range(group.GetNumberOfArrays()))):
            values = [array.GetTuple(row) for row in range(array.GetNumberOfTuples())]
            fields[array.GetName()] = weighted(np.array(values)[rows], factors)
    fields.pop("vtkOriginalCellIds", None)
    found = {"vertices": len(used), "triangles": len(triangles), "area": areas.sum(), "fields": fields}
    volume = np.abs(sizes(data, "Volume")).sum()
    return found | ({"volume": volume} if volume else {})


def read_by_vtk(path):
    readers = {
        "vtk": legacy.vtkDataSetReader,
        "vtp": xml.vtkXMLPolyDataReader,
        "vtu": xml.vtkXMLUnstructuredGridReader,
    }
    reader = readers[path[-3:]]()
    reader.SetFileName(path)
    if path.endswith("vtk"):
        for kind in ["Scalars", "Vectors", "Fields", "ColorScalars"]:
            getattr(reader, f"ReadAll{kind}On")()
    reader.Update()
    return reader.GetOutput()


def agree(a, b):
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(agree(a[key], b[key]) for key in a)
    return np.allclose(a, b, rtol=1e-9, atol=1e-9)


def note(name, files, find=lambda path: facts(read_by_vtk(path))):
    found = [find(path) for path in files]
    for path, one in zip(files, found, strict=True):
        assert agree(found[0], one), (path, found[0], one)
    expected[name] = {"files": files} | found[0]


def add_array(group, name, values):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    group.AddArray(array)
    return array


def with_fields(data, unknown_at=np.nan):
    x, y, z = np.array([data.GetPoint(k) for k in range(data.GetNumberOfPoints())]).T
    cells = np.arange(data.GetNumberOfCells())
    add_array(
        data.GetPointData(),
        "temperature",
        np.where(x + y + z == unknown_at, np.nan, np.round(300 + x - y * z, 3)),
    )
    add_array(data.GetPointData(), "flow speed", np.round(np.c_[x, -2 * y, z + 1] * 8).astype("f4") / 8)
    add_array(data.GetCellData(), "material", (cells % 5 - 2).astype("i2"))
    data.GetPointData().SetActiveScalars("temperature")
    return data


def write_xml(data, name, mode="raw", compressor="ZLib", header=32, order="Little", pieces=None):
    is_poly = data.IsA("vtkPolyData")
    writer = xml.vtkXMLPolyDataWriter() if is_poly else xml.vtkXMLUnstructuredGridWriter()
    writer.SetFileName(f"{name}.{'vtp' if is_poly else 'vtu'}".lower())
    getattr(writer, "SetDataModeTo" + {"ascii": "Ascii", "inline": "Binary"}.get(mode, "Appended"))()
    writer.SetEncodeAppendedData(mode == "base64")
    getattr(writer, f"SetCompressorTypeTo{compressor}")()
    getattr(writer, f"SetHeaderTypeToUInt{header}")()
    getattr(writer, f"SetByteOrderTo{order}Endian")()
    if pieces:
        cutter = vtkExtractUnstructuredGridPiece()
        cutter.SetInputData(data)
        writer.SetInputConnection(cutter.GetOutputPort())
        writer.SetNumberOfPieces(pieces["count"])
        writer.SetGhostLevel(pieces["ghosts"])
    else:
        writer.SetInputData(data)
        # So that even these arrays take several blocks.
        writer.SetBlockSize(256 if data.GetNumberOfPoints() < 100 else 32768)
    assert writer.Write()
    return writer.GetFileName()


def write_legacy(data, name, versions=(42, 51)):
    files = []
    for version, kind in itertools.product(versions, ["ASCII", "Binary"]):
        writer = legacy.vtkDataSetWriter()
        writer.SetInputData(data)
        writer.SetFileName(f"{name}-{version}-{kind.lower()}.vtk")
        writer.SetFileVersion(version)
        getattr(writer, f"SetFileTypeTo{kind}")()
        assert writer.Write()
        files.append(writer.GetFileName())
    return files


def house():
    """Five cubes in a row, of every linear kind of cell, with a roof, a flag, a wire and a point."""
    grid = model.vtkUnstructuredGrid()
    places = [(x, y, z) for x in range(5) for z in (0, 1) for y in (0, 1)] + [
        (0.5, 0.5, 1.75),
        (0.5, 0.5, 3),
        (0, 2, 0),
    ]
    grid.SetPoints(core.vtkPoints())
    grid.GetPoints().SetData(numpy_to_vtk(np.array(places + [(-1, 0.5, 1.75)], float), deep=True))
    at = {place: k for k, place in enumerate(places)}

    def cube(x):
        return [at[x + dx, y, z] for z in (0, 1) for dx, y in [(0, 0), (1, 0), (1, 1), (0, 1)]]

    def add(kind, nodes, picks=None):
        picked = [nodes[int(k)] for k in picks] if picks else nodes
        grid.InsertNextCell(kind, len(picked), picked)

    add(model.VTK_HEXAHEDRON, cube(0))
    add(model.VTK_VOXEL, cube(1), "01324576")
    faces = [
        [4, *(cube(2)[int(k)] for k in face)] for face in ["0473", "1265", "0154", "3762", "0321", "4567"]
    ]
    stream = core.vtkIdList()
    for item in [6, *itertools.chain(*faces)]:
        stream.InsertNextId(item)
    grid.InsertNextCell(model.VTK_POLYHEDRON, stream)
    add(model.VTK_WEDGE, cube(3), "012456")
    add(model.VTK_WEDGE, cube(3), "023467")
    add(model.VTK_PYRAMID, [*cube(0)[4:], 20])
    add(model.VTK_TETRA, [cube(0)[4], cube(0)[7], 23, 20])
    add(model.VTK_TRIANGLE, [cube(0)[3], cube(0)[2], 22])
    add(model.VTK_LINE, [20, 21])
    add(model.VTK_VERTEX, [21])
    with_fields(grid, unknown_at=0)
    count = grid.GetNumberOfCells()
    stress = add_array(grid.GetCellData(), "stress", np.arange(6.0 * count).reshape(-1, 6) / 4)
    stress.SetComponentName(0, "XX")
    stress.SetComponentName(3, "XY")
    add_array(grid.GetPointData(), "serial", 2**30 + np.arange(grid.GetNumberOfPoints(), dtype="i8"))
    add_array(grid.GetFieldData(), "TimeValue", [0.5])
    labels, flags = core.vtkStringArray(), core.vtkBitArray()
    labels.SetName("label")
    flags.SetName("flag")
    for cell in range(count):
        labels.InsertNextValue("a long label " * 6 if cell == 1 else "" if cell == 2 else f"cell {cell}")
        flags.InsertNextValue(cell % 3 == 0)
    grid.GetCellData().AddArray(labels)
    grid.GetCellData().AddArray(flags)
    # These leave METADATA in a legacy file, and InformationKey in XML.
    for array in [stress, grid.GetPoints().GetData()]:
        array.GetRange(-1)
    return grid


def ball():
    source = vtkSphereSource()
    source.SetThetaResolution(5)
    source.SetPhiResolution(4)
    source.Update()
    data = through(filters.vtkStripper(), source.GetOutput())
    points = np.round(vtk_to_numpy(data.GetPoints().GetData()) * 16) / 16
    data.GetPoints().SetData(
        numpy_to_vtk(
            np.r_[points, [(2, 0, 0), (3, 0, 0), (3, 1, 0), (2.5, 2, 0), (2, 1, 0)]].astype("f4"), deep=True
        )
    )
    count = len(points)
    data.GetPointData().Initialize()
    for put, nodes in [
        (data.SetVerts, [0]),
        (data.SetLines, [1, count]),
        (data.SetPolys, range(count, count + 5)),
    ]:
        cells = model.vtkCellArray()
        cells.InsertNextCell(len(nodes), list(nodes))
        put(cells)
    data.BuildCells()
    with_fields(data)
    rows, group = np.arange(count + 5), data.GetPointData()
    group.SetNormals(add_array(group, "n", np.eye(3, dtype="f4")[rows % 3]))
    group.SetTCoords(add_array(group, "st", np.c_[rows / 32, rows % 2].astype("f4")))
    group.SetScalars(add_array(group, "paint", np.c_[rows % 6 * 51, rows * 0, rows % 2 * 255].astype("u1")))
    return data


def block_of(kind, order=1, size=(2, 1, 1)):
    source = vtkCellTypeSource()
    source.SetCellType(kind)
    source.SetCellOrder(order)
    source.SetBlocksDimensions(*size)
    source.SetOutputPrecision(1)
    source.Update()
    block = source.GetOutput()
    block.GetPointData().Initialize()
    return block


def by_vtk():
    grid = house()
    layouts = itertools.cycle([(32, "Little"), (64, "Big"), (64, "Little"), (32, "Big"), (64, "Little")])
    files = [write_xml(grid, "house-ascii", "ascii")]
    for mode, compressor in itertools.product(["inline", "raw", "base64"], ["None", "ZLib", "LZ4", "LZMA"]):
        header, order = next(layouts)
        files.append(
            write_xml(grid, f"house-{mode}-{compressor}-{header}-{order}", mode, compressor, header, order)
        )
    older = write_legacy(grid, "house")
    note("house", files + older[1::2])
    # VTK cannot read the NaN in its own text.
    expected["house"]["files"] += older[::2]

    data = ball()
    modes = [("ascii", "None"), ("inline", "LZ4"), ("raw", "LZMA"), ("base64", "ZLib")]
    note(
        "ball",
        [write_xml(data, f"ball-{mode}-{packing}", mode, packing) for mode, packing in modes]
        + write_legacy(data, "ball"),
    )

    # VTK itself shows the walls between pieces, so the facts are those of the whole.
    whole = with_fields(through(vtkDataSetTriangleFilter(), block_of(model.VTK_HEXAHEDRON, size=(3, 2, 2))))
    files = [write_xml(whole, f"pieces-{n}-ghosts", pieces={"count": 3, "ghosts": n}) for n in (0, 1)]
    note("pieces", files, lambda _: facts(whole))

    kinds = [
        "PENTAGONAL_PRISM",
        "HEXAGONAL_PRISM",
        "QUADRATIC_TRIANGLE",
        "QUADRATIC_QUAD",
        "QUADRATIC_TETRA",
        "QUADRATIC_HEXAHEDRON",
        "QUADRATIC_WEDGE",
        "QUADRATIC_PYRAMID",
        "TRIQUADRATIC_HEXAHEDRON",
        "TRIQUADRATIC_PYRAMID",
        "LAGRANGE_TRIANGLE",
        "LAGRANGE_QUADRILATERAL",
        "LAGRANGE_TETRAHEDRON",
        "LAGRANGE_HEXAHEDRON",
        "LAGRANGE_WEDGE",
    ]
    for order, names in [(2, kinds), (5, kinds[-5:])]:
        joiner = filters.vtkAppendFilter()
        for place, kind in enumerate(names):
            block = block_of(getattr(model, f"VTK_{kind}"), order, (2 if order == 2 else 1, 1, 1))
            vtk_to_numpy(block.GetPoints().GetData())[:, 1] += 2 * place
            joiner.AddInputData(block)
        joiner.Update()
        note(f"cells of order {order}", [write_xml(with_fields(joiner.GetOutput()), f"order-{order}")])

    image, rectilinear, bent = model.vtkImageData(), model.vtkRectilinearGrid(), model.vtkStructuredGrid()
    image.SetDimensions(4, 3, 3)
    image.SetOrigin(1, 2, 3)
    image.SetSpacing(0.5, 1, 2)
    rectilinear.SetDimensions(3, 1, 4)
    for axis, values in zip("XYZ", [[0, 1, 3], [2], [0, 0.5, 2, 5]], strict=True):
        getattr(rectilinear, f"Set{axis}Coordinates")(numpy_to_vtk(np.array(values, "f4"), deep=True))
    bent.SetDimensions(3, 3, 4)
    bent.SetPoints(core.vtkPoints())
    for z, y, x in itertools.product(range(4), range(3), range(3)):
        bent.GetPoints().InsertNextPoint(z * z / 4 - x, y, z)
    for name, data in [("image", image), ("rectilinear", rectilinear), ("structured", bent)]:
        note(name, write_legacy(with_fields(data), name, [51]))


def by_meshio():
    whole = through(vtkDataSetTriangleFilter(), block_of(model.VTK_HEXAHEDRON, size=(2, 2, 2)))
    points = vtk_to_numpy(whole.GetPoints().GetData())
    tetrahedra = vtk_to_numpy(whole.GetCells().GetConnectivityArray()).reshape(-1, 4)
    mesh = meshio.Mesh(
        points,
        [("tetra", tetrahedra)],
        {"potential": points @ [1, 2, 4.5], "force": points[:, ::-1] / 4},
        {"error": [np.arange(len(tetrahedra)) / 8]},
    )
    files = []
    for binary, compression in [(False, None), (True, None), (True, "zlib"), (True, "lzma")]:
        files.append(f"meshio-{compression or ('binary' if binary else 'ascii')}.vtu")
        meshio.vtu.write(files[-1], mesh, binary=binary, compression=compression)
    for version, binary in itertools.product(["4.2", "5.1"], [False, True]):
        files.append(f"meshio-{version}-{'binary' if binary else 'ascii'}.vtk")
        meshio.vtk.write(files[-1], mesh, fmt_version=version, binary=binary)
    note("meshio", files)
    # In text, meshio spells fields as "np.float64(1.0)" under NumPy 2.
    with np.printoptions(legacy="1.25"):
        for version, binary in itertools.product(["2.2", "4.0", "4.1"], [False, True]):
            path = f"meshio-{version}-{'binary' if binary else 'ascii'}.msh"
            meshio.gmsh.write(path, mesh.copy(), fmt_version=version, binary=binary)
            files.append(path)

    # The older arrays of faces.
    sides = [[[cell[int(k)] for k in side] for side in ["013", "123", "203", "021"]] for cell in tetrahedra]
    meshio.vtu.write("meshio-polyhedra.vtu", meshio.Mesh(points, [("polyhedron4", sides)], mesh.point_data))
    note("polyhedra", ["meshio-polyhedra.vtu"])


def facts_by_gmsh(path):
    """The surfaces that bound all the volumes together, as Gmsh has them after it has read the file."""
    # It cannot read the incomplete pyramids that it writes, and still has them.
    if "3-incomplete" not in path:
        gmsh.clear()
        gmsh.open(path)
    mesh = gmsh.model.mesh

    def size(entities):
        # From version 2, Gmsh reads an element once for each of its groups.
        tags = np.concatenate([tags for one in entities for tags in mesh.getElements(*one)[1]])
        distinct = {tuple(mesh.getElement(tag)[1]): tag for tag in tags}
        return mesh.getElementQualities(list(distinct.values()), "volume").sum()

    volumes = gmsh.model.getEntities(3)
    outer = [
        one for one in gmsh.model.getEntities(2) if not np.allclose(gmsh.model.getBoundingBox(*one)[::3], 1)
    ]
    nodes = np.unique(np.concatenate([np.concatenate(mesh.getElements(*one)[2]) for one in outer]))
    fields = {}
    for view in gmsh.view.getTags():
        last = int(gmsh.view.option.getNumber(view, "NbTimeStep")) - 1
        kind, tags, rows, _, _ = gmsh.view.getModelData(view, last)
        values = dict(zip(tags, rows, strict=True))
        if kind == "NodeData":
            factors = weights([mesh.getNode(node)[0] for node in nodes])
            fields[gmsh.view.option.getString(view, "Name")] = weighted(
                [values[node] for node in nodes], factors
            )
    # Gmsh cannot measure a prism of high order. All these cells are straight.
    mesh.setOrder(1)
    parts = {}
    for one in outer:
        groups = gmsh.model.getPhysicalGroupsForEntity(*one)
        if len(groups):
            name = gmsh.model.getPhysicalName(2, min(groups)) or f"Surface {min(groups)}"
            parts[name] = parts.get(name, 0) + size([one])
    return {
        "vertices": len(nodes),
        "area": size(outer),
        "volume": size(volumes),
        "fields": fields,
        "parts": parts,
    }


def save_msh(name, version, binary, **options):
    for key, value in {"MshFileVersion": version, "Binary": binary, "SaveParametric": 0, **options}.items():
        gmsh.option.setNumber(f"Mesh.{key}", value)
    path = f"{name}-{version}-{'binary' if binary else 'ascii'}.msh"
    gmsh.write(path)
    return path


def two_boxes():
    """They meet at x = 1. Some entities are in two physical groups, and one group has no name."""
    gmsh.clear()
    cad = gmsh.model.occ
    cad.fragment([(3, cad.addBox(0, 0, 0, 1, 1, 1))], [(3, cad.addBox(1, 0, 0, 2, 1, 1))])
    cad.synchronize()
    spans = {
        tag: tuple(np.round(gmsh.model.getBoundingBox(2, tag)[::3])) for _, tag in gmsh.model.getEntities(2)
    }
    for tag, name, wanted in [
        (1, "inlet", [(0, 0)]),
        (2, "outer wall", [(0, 1), (1, 3)]),
        (3, "", [(3, 3)]),
        (4, "joint", [(1, 1)]),
    ]:
        gmsh.model.addPhysicalGroup(2, [one for one, span in spans.items() if span in wanted], tag, name)
    for tag, name, volumes in [(1, "steel", [1]), (2, "copper", [2]), (5, "metal", [1, 2])]:
        gmsh.model.addPhysicalGroup(3, volumes, tag, name)
    gmsh.option.setNumber("Mesh.MeshSizeMin", 2)
    gmsh.model.mesh.setSize(gmsh.model.getEntities(0), 2)
    gmsh.model.mesh.generate(3)


def append_views(path):
    tags, coordinates, _ = gmsh.model.mesh.getNodes()
    points = coordinates.reshape(-1, 3)
    gmsh.option.setNumber("PostProcessing.SaveMesh", 0)
    for name, steps in [
        ("heat flux", [points[:, ::-1]]),
        ("T", [points[:, :1], points[:, :1] + points[:, 1:2] / 3]),
    ]:
        view = gmsh.view.add(name)
        for step, values in enumerate(steps):
            gmsh.view.addModelData(
                view, step, gmsh.model.getCurrent(), "NodeData", tags, values.tolist(), step / 2
            )
        gmsh.view.write(view, path, append=True)
        gmsh.view.remove(view)


def mixed_cells(order, incomplete):
    """Hexahedra, prisms and tetrahedra, with pyramids between. All are in x < 1."""
    gmsh.clear()
    cad = gmsh.model.geo
    for place, (flat, stacked) in enumerate([(True, True), (False, True), (True, False)]):
        corners = [cad.addPoint(x, y + 2 * place, 0, 2) for x, y in [(-1, 0), (0, 0), (0, 1), (-1, 1)]]
        lines = [cad.addLine(a, b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
        base = cad.addPlaneSurface([cad.addCurveLoop(lines)])
        for line in lines:
            cad.mesh.setTransfiniteCurve(line, 2)
        cad.mesh.setTransfiniteSurface(base)
        if flat:
            cad.mesh.setRecombine(2, base)
        cad.extrude([(2, base)], 0, 0, 1, [1] if stacked else [], recombine=stacked)
    cad.synchronize()
    gmsh.option.setNumber("Mesh.SecondOrderIncomplete", incomplete)
    gmsh.model.mesh.generate(3)
    gmsh.model.mesh.setOrder(order)
    assert len(gmsh.model.mesh.getElementTypes(3)) == 4
    return save_msh(f"mixed-{order}{'-incomplete' if incomplete else ''}", 4.1, 1)


def curved_ball():
    """Gmsh's own VTK file of it has the surface elements and the tetrahedra, and VTK measures the first."""
    gmsh.clear()
    gmsh.model.occ.addSphere(0, 0, 0, 1)
    gmsh.model.occ.synchronize()
    gmsh.option.setNumber("Mesh.MeshSizeFactor", 3)
    gmsh.option.setNumber("Mesh.SecondOrderIncomplete", 0)
    gmsh.model.mesh.generate(3)
    gmsh.model.mesh.setOrder(2)
    files = [save_msh("curved", 2.2, 1), "curved-by-gmsh.vtk"]
    gmsh.write(files[1])
    picker = filters.vtkExtractCells()
    grid = read_by_vtk(files[1])
    for cell in range(grid.GetNumberOfCells()):
        if grid.GetCellType(cell) == model.VTK_QUADRATIC_TRIANGLE:
            picker.AddCellRange(cell, cell)
    expected["curved"] = {"files": files} | facts(through(picker, grid))


def by_gmsh():
    gmsh.initialize()
    gmsh.option.setNumber("General.Verbosity", 1)
    two_boxes()
    files = []
    for version, binary in itertools.product([2.2, 4.1], [0, 1]):
        files.append(save_msh("boxes", version, binary))
        append_views(files[-1])
    plain = [
        save_msh("boxes", 4.0, 0),
        *(save_msh("parametric", version, 1, SaveParametric=1) for version in [2.2, 4.1]),
    ]
    gmsh.model.mesh.partition(3)
    partitioned = [save_msh("partitioned", 4.1, binary) for binary in [0, 1]]
    note("boxes with fields", files, facts_by_gmsh)
    note("boxes", plain, facts_by_gmsh)
    plain += partitioned
    for order, incomplete in [(2, 0), (2, 1), (5, 0), (3, 1)]:
        path = mixed_cells(order, incomplete)
        note(path.removesuffix("-4.1-binary.msh"), [path], facts_by_gmsh)
    curved_ball()


by_vtk()
by_meshio()
by_gmsh()
text = json.dumps(expected, indent=2, default=float)
Path("expected.json").write_text(re.sub(r"(\d\.\d{12})\d+", r"\1", text) + "\n")
