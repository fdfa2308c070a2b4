"""What meshio or VTK reads in each file. Prints null if that program is not installed."""

import json
import sys
from importlib.util import find_spec

import numpy as np


def listed(arrays):
    return {
        name: {"type": str(values.dtype), "values": [None if x != x else x for x in values.ravel().tolist()]}
        for name, values in arrays
    }


def by_meshio(path):
    import meshio

    mesh = meshio.read(path)
    return {
        "points": mesh.points.ravel().tolist(),
        "cells": [cell for block in mesh.cells for cell in block.data.tolist()],
        "onPoints": listed(mesh.point_data.items()),
        "onCells": listed((name, np.concatenate(blocks)) for name, blocks in mesh.cell_data.items()),
        "whole": list(mesh.field_data),
    }


def by_vtk(path):
    from vtkmodules import vtkIOXML
    from vtkmodules.util.numpy_support import vtk_to_numpy

    reader = (
        vtkIOXML.vtkXMLPolyDataReader() if path.endswith("vtp") else vtkIOXML.vtkXMLUnstructuredGridReader()
    )
    reader.SetFileName(path)
    reader.Update()
    data = reader.GetOutput()

    def arrays(group):
        return [
            (one.GetName(), vtk_to_numpy(one))
            for one in map(group.GetArray, range(group.GetNumberOfArrays()))
        ]

    def nodes(cell):
        return [cell.GetPointId(k) for k in range(cell.GetNumberOfPoints())]

    return {
        "points": vtk_to_numpy(data.GetPoints().GetData()).ravel().tolist(),
        "cells": [nodes(data.GetCell(k)) for k in range(data.GetNumberOfCells())],
        "onPoints": listed(arrays(data.GetPointData())),
        "onCells": listed(arrays(data.GetCellData())),
        "whole": [name for name, _ in arrays(data.GetFieldData())],
    }


program, *paths = sys.argv[1:]
read = {"meshio": by_meshio, "vtk": by_vtk}[program]
print(json.dumps([read(path) for path in paths] if find_spec(program) else None))
