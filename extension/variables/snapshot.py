"""Runs inside the user's Python, and writes a value as a .npz mesh. It leaves no name behind there.

It knows libraries by their objects' attributes, and imports none but NumPy, which all of them bring. Shapes
and indices are checked by the reader of .npz files.
"""

import ast
import json
import os
import warnings

ARRAY_MODULES = ("numpy", "torch", "jax", "jaxlib", "cupy", "trimesh")
# A longer list is one of points, not of a mesh's arrays.
MOST_PARTS = 32
MOST_PAIRINGS = 30


class NotAMesh(Exception):
    pass


def module_of(value):
    return type(value).__module__.split(".")[0]


def as_array(value):
    import numpy

    if hasattr(value, "detach"):
        value = value.detach().cpu()
        # NumPy has no bfloat16.
        value = (value.float() if "bfloat" in str(value.dtype) else value).numpy()
    elif module_of(value) == "cupy":
        value = value.get()
    elif module_of(value) == "open3d" and hasattr(value, "numpy"):
        value = value.cpu().numpy()
    try:
        array = numpy.asarray(value)
    except ValueError:
        raise NotAMesh("has rows of different lengths") from None
    if array.dtype.kind not in "fiub":
        kind = f"an array of {array.dtype}" if hasattr(value, "dtype") else f"a {type(value).__name__}"
        raise NotAMesh(f"is {kind}, not numbers or a mesh. Give points, (vertices, faces), or a mesh object")
    return array


def numbers_in(named):
    """Its entries that are arrays with something in them."""
    arrays = {}
    for name, value in named.items():
        try:
            array = as_array(value)
        except NotAMesh:
            continue
        if array.ndim > 0 and array.size > 0:
            arrays[str(name)] = array
    return arrays


def rows_of(array):
    """Past a batch of one."""
    return array.shape[1:2] if array.ndim == 3 else array.shape[:1]


def on_faces(named):
    return {name if name.startswith("face_") else f"face_{name}": array for name, array in named.items()}


def from_trimesh(mesh):
    if hasattr(mesh, "geometry"):
        mesh = mesh.to_mesh() if hasattr(mesh, "to_mesh") else mesh.dump(concatenate=True)
    if not hasattr(mesh, "faces"):
        return {**numbers_in({"colors": getattr(mesh, "colors", None)}), "vertices": mesh.vertices}, None
    arrays = {**numbers_in(mesh.vertex_attributes), **on_faces(numbers_in(mesh.face_attributes))}
    kind = mesh.visual.kind
    if kind in ("vertex", "face"):
        arrays[f"{kind}_colors"] = getattr(mesh.visual, f"{kind}_colors")
    return {**arrays, "vertices": mesh.vertices, "faces": mesh.faces}, None


def from_open3d(geometry):
    geometry = geometry.to_legacy() if hasattr(geometry, "to_legacy") else geometry
    names = ("vertices", "points", "triangles", "vertex_colors", "colors", "vertex_normals", "normals")
    return numbers_in({name: getattr(geometry, name, None) for name in names}), None


def from_pyvista(data):
    if type(data).__name__ != "PolyData":
        data = data.extract_surface(pass_pointid=False, pass_cellid=False)
    faces, on_cells = [], {}
    if data.GetNumberOfPolys() + data.GetNumberOfStrips() > 0:
        data = data.triangulate(pass_verts=False, pass_lines=False)
        faces, on_cells = data.faces.reshape(-1, 4)[:, 1:], on_faces(numbers_in(data.cell_data))
    arrays = {**numbers_in(data.point_data), **on_cells, "vertices": data.points, "faces": faces}
    active = data.active_scalars_name
    return arrays, next((name for name in (active, f"face_{active}") if name in arrays), None)


def names_in(expression, count):
    """What the parts of `(v, f, heat)` are called there."""
    try:
        parts = ast.parse(expression, mode="eval").body.elts
    except (AttributeError, SyntaxError):
        parts = []
    if len(parts) != count:
        return [f"item {index}" for index in range(count)]
    return [ast.get_source_segment(expression, part).replace("/", "\u2215") for part in parts]


READERS = {"trimesh": from_trimesh, "open3d": from_open3d, "pyvista": from_pyvista}


def reader_of(value):
    """For a library's mesh or cloud, or a user's subclass of one, but not for its arrays."""
    if hasattr(value, "dtype") or type(value).__name__.endswith("Vector"):
        return None
    modules = (base.__module__.split(".")[0] for base in type(value).__mro__)
    return next((READERS[module] for module in modules if module in READERS), None)


def from_parts(parts, expression):
    """Vertices or a mesh object, then perhaps faces, then values to colour by."""
    arrays, colour_by = arrays_of(parts[0], "")
    if not reader_of(parts[0]):
        arrays["faces"] = []
    for index, (name, part) in enumerate(zip(names_in(expression, len(parts)), parts)):
        if index == 0 or part is None:
            continue
        array = as_array(part)
        are_faces = index == 1 and not reader_of(parts[0])
        if are_faces and rows_of(array) == rows_of(arrays.get("vertices", array)):
            # As many rows as there are points: bytes are colours then, and floats are values.
            are_faces = array.ndim > 1 and array.dtype.kind in "iu" and array.dtype.name != "uint8"
        elif are_faces:
            are_faces = array.ndim > 1 or array.dtype.kind in "iu"
        if are_faces:
            arrays["faces"] = array
        elif array.dtype.name == "uint8" and array.shape[1:] in ((3,), (4,)):
            arrays["colors"] = array
        else:
            name = f"{name} values" if name in arrays else name
            arrays[name] = array
            colour_by = name if array.shape[1:] in ((), (1,)) and not colour_by else colour_by
    return arrays, colour_by


def arrays_of(value, expression):
    """The value's arrays by name, and the name of the one to colour by."""
    if reader_of(value):
        return reader_of(value)(value)
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if hasattr(value, "keys"):
        arrays = numbers_in({name: value[name] for name in value})
        return arrays, next((name for name, array in arrays.items() if array.ndim == 1), None)
    if isinstance(value, (tuple, list)) and 0 < len(value) <= MOST_PARTS:
        if reader_of(value[0]) or as_array(value[0]).ndim > 1 or isinstance(value, tuple) and len(value) < 3:
            return from_parts(value, expression)
    elif not hasattr(value, "dtype"):
        usual = ("vertices", "verts", "points", "faces", "triangles")
        arrays = numbers_in({name: getattr(value, name, None) for name in usual})
        if arrays:
            return arrays, None
    return {"vertices": as_array(value)}, None


def snapshot(folder, value, expression):
    import zipfile

    import numpy

    arrays, colour_by = arrays_of(value, expression)
    # Not numpy.savez, whose own parameters an array might be named after.
    with zipfile.ZipFile(os.path.join(folder, "mesh.npz"), "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                numpy.lib.format.write_array(entry, as_array(array), allow_pickle=False)
    return {"colourBy": colour_by}


def pairings(_folder, value, expression, scope):
    """For a lone array of vertices or faces, the meshes that it makes with the other arrays in scope."""

    def role(array):
        if module_of(array) not in ARRAY_MODULES or not hasattr(array, "dtype") or isinstance(array, type):
            return None
        shape, is_whole = tuple(array.shape), "int" in str(array.dtype)
        if len(shape) == 2 and shape[1] in (3, 4) and is_whole:
            return None if "uint8" in str(array.dtype) else "faces"
        return "vertices" if shape[1:] == (3,) else "values" if len(shape) == 1 else None

    if role(value) not in ("vertices", "faces"):
        return {"pairings": []}
    known = {name: array for name, array in scope.items() if not name.startswith("_") and role(array)}
    known[expression] = value

    def having(wanted):
        return (
            [expression] if role(value) == wanted else [name for name in known if role(known[name]) == wanted]
        )

    found = []
    for vertices in having("vertices"):
        for faces in [[name] for name in having("faces")] + ([[]] if vertices == expression else []):
            mesh = [vertices, *faces]
            rows = [len(known[name]) for name in mesh]
            found += [mesh] + [[*mesh, name] for name in having("values") if len(known[name]) in rows]
    told = [[{"name": name, "shape": list(known[name].shape)} for name in names] for names in found]
    return {"pairings": told[:MOST_PAIRINGS]}


def run(function, folder, *arguments):
    """The answer goes into a file, since a debugger cuts long ones short."""
    if not os.path.isdir(folder):
        raise OSError("this Python runs on another machine or in a container. Connect VS Code to it")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They would pass for the user's own.
            answer = globals()[function](folder, *arguments)
    except NotAMesh as error:
        answer = {"refusal": str(error)}
    with open(os.path.join(folder, "answer.json"), "w") as file:
        json.dump(answer, file)
