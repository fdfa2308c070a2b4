"""Has VTK write a VTU file of five million tetrahedra, with its default settings, and times it reading that.

usage: tetrahedra.py FILE ordered|shuffled REPEATS
Prints the runs of the reader alone and of the filter that then finds the surface, and that surface's size.
"""

import itertools
import json
import sys
import time

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import VTK_TETRA, vtkCellArray, vtkUnstructuredGrid
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader, vtkXMLUnstructuredGridWriter

SIDE = 96


def block(shuffled):
    """Six tetrahedra to a cube, each a way along the edges from one corner to the opposite one."""
    random = np.random.default_rng(1)
    points = np.indices((SIDE,) * 3).reshape(3, -1).T + random.uniform(-0.1, 0.1, (SIDE**3, 3))
    firsts = np.arange(SIDE**3).reshape((SIDE,) * 3)[:-1, :-1, :-1].reshape(-1, 1, 1)
    ways = np.array([np.cumsum([0, *steps]) for steps in itertools.permutations([1, SIDE, SIDE**2])])
    ways[[1, 2, 5], :2] = ways[[1, 2, 5], 1::-1]
    cells = (firsts + ways).reshape(-1, 4)
    if not shuffled:
        return points, cells
    order = random.permutation(len(points))
    return points[order], np.argsort(order)[cells[random.permutation(len(cells))]]


def write(path, points, cells):
    grid, listed = vtkUnstructuredGrid(), vtkCellArray()
    grid.SetPoints(vtkPoints())
    grid.GetPoints().SetData(numpy_to_vtk(points.astype("f4"), deep=True))
    offsets = np.arange(0, cells.size + 1, 4)
    listed.SetData(*(numpy_to_vtkIdTypeArray(one.ravel(), deep=True) for one in (offsets, cells)))
    grid.SetCells(VTK_TETRA, listed)
    for group, name, values in [
        (grid.GetPointData(), "temperature", np.linalg.norm(points, axis=1)),
        (grid.GetCellData(), "material", (points[cells[:, 0], 0] // 24).astype("i4")),
    ]:
        array = numpy_to_vtk(values, deep=True)
        array.SetName(name)
        group.AddArray(array)
    writer = vtkXMLUnstructuredGridWriter()
    writer.SetFileName(path)
    writer.SetInputData(grid)
    assert writer.Write()


def timed(algorithm):
    clock, processor = time.perf_counter(), time.process_time()
    algorithm.Update()
    return {
        "clock": 1000 * (time.perf_counter() - clock),
        "processor": 1000 * (time.process_time() - processor),
    }


path, order, repeats = sys.argv[1:]
write(path, *block(order == "shuffled"))
reading, skinning = [], []
for _ in range(int(repeats)):
    reader, skin = vtkXMLUnstructuredGridReader(), vtkGeometryFilter()
    reader.SetFileName(path)
    reading.append(timed(reader))
    skin.SetInputData(reader.GetOutput())
    skinning.append(timed(skin))
surface = skin.GetOutput()
sizes = {"vertices": surface.GetNumberOfPoints(), "triangles": surface.GetNumberOfCells()}
print(json.dumps({"reading": reading, "skinning": skinning, **sizes}))
