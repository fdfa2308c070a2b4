// What extension/engine/files/vtk calls for VTP and VTU files. It has the XML and the compression, and the
// numbers are here.
#include "core/registry.hpp"
#include "io/assembly.hpp"
#include "io/cells/cursor.hpp"
#include "io/reshape.hpp"
#include "io/vtk/vtk_cells.hpp"

namespace meshlens::io {
namespace {

/// An UnpackedArray of read.ts. One that is missing is empty.
Numbers numbersOf(const Job& job, const Value& array) {
  if (array.isNull()) return {};
  const auto type = array["type"].choice<NumberType>(
      {"Int8", "UInt8", "Int16", "UInt16", "Int32", "UInt32", "Float32", "Float64", "Int64", "UInt64"});
  const Array<uint8_t> bytes = array["bytes"].array<uint8_t>();
  if (!array["text"].flag())
    return array.has("bits") ? unpackBits(bytes, array["bits"].count())
                             : Numbers{type, bytes, array["bigEndian"].flag()};
  const Text text(job, Source(bytes));
  try {
    return Cursor(job, text).textNumbers(type, UINT64_MAX);
  } catch (const Error& error) {
    if (error.kind != ErrorKind::input) throw;
    refuse(array["place"].text() + ", its " + error.what());
  }
}

Numbers numbersOf(const Job& job, const Value& array, uint64_t expected, const std::string& what) {
  const Numbers numbers = numbersOf(job, array);
  if (numbers.size() == expected) return numbers;
  if (array.isNull()) refuse("has no array of " + what);
  refuse(array["place"].text() + " has " + counted(numbers.size(), "value") + ", but its piece needs " +
         formatCount(expected));
}

IndexLists listsOf(const Job& job, const Numbers& ends, const Value& items, const std::string& name) {
  const IndexLists lists{indicesOf(job, ends, 1), indicesOf(job, numbersOf(job, items))};
  lists.check(job, name);
  return lists;
}

IndexLists cellListsOf(const Job& job, const Value& piece, const std::string& name) {
  const Value arrays = piece[name]["arrays"];
  const Numbers ends = numbersOf(job, arrays["offsets"], piece[name]["count"].count(), "offsets in " + name);
  return listsOf(job, ends, arrays["connectivity"], name);
}

/// Lists the faces of each polyhedron in place of its points. VTK 9.4 changed the arrays that hold them.
void listFacesOfPolyhedra(const Job& job, const Value& arrays, CellMesh& cells) {
  const size_t count = cells.cellCount();
  if (std::ranges::find(cells.types, vtkType::polyhedron) == cells.types.end()) return;
  IndexLists faces, ofCells;
  const bool isOld = !arrays.has("polyhedron_offsets");
  if (isOld) {
    ofCells = {indicesOf(job, numbersOf(job, arrays["faceoffsets"], count, "faceoffsets"), 1),
               indicesOf(job, numbersOf(job, arrays["faces"]))};
    // Other cells have -1.
    for (size_t cell = 0; cell < count; ++cell) {
      if (cells.types[cell] != vtkType::polyhedron) ofCells.starts[cell + 1] = ofCells.starts[cell];
    }
    ofCells.check(job, "faces");
  } else {
    faces = listsOf(job, numbersOf(job, arrays["face_offsets"]), arrays["face_connectivity"],
                    "face_connectivity");
    ofCells = listsOf(job, numbersOf(job, arrays["polyhedron_offsets"], count, "polyhedron_offsets"),
                      arrays["polyhedron_to_faces"], "polyhedron_to_faces");
    if (std::ranges::any_of(ofCells.items, [&](Index face) { return face >= faces.size(); }))
      refuse("polyhedron_to_faces refers to a face that is not there");
    // Each use copies a face, and it has only two sides.
    std::vector<uint8_t> uses(faces.size());
    if (std::ranges::any_of(ofCells.items, [&](Index face) { return ++uses[face] > 2; }))
      refuse("polyhedron_to_faces gives a face to more than two cells");
  }
  const auto forEachRun = [&](size_t cell, const auto& take) {
    if (cells.types[cell] != vtkType::polyhedron) return take(cells.nodesOf(cell));
    if (isOld) return take(ofCells[cell]);
    Index size = ofCells[cell].size();
    take(std::span(&size, 1));
    for (const Index face : ofCells[cell]) {
      size = faces[face].size();
      take(std::span(&size, 1)), take(faces[face]);
    }
  };
  const Array<Index> starts(count + 1, 0);
  uint64_t total = 0;
  for (size_t cell = 0; cell < count; ++cell) {
    forEachRun(cell, [&](std::span<Index> run) { total += run.size(); });
    checkCount(total, "indices");
    starts[cell + 1] = total;
  }
  const Array<Index> nodes(total);
  Index* target = nodes.data();
  for (size_t cell = 0; cell < count; ++cell)
    forEachRun(cell, [&](std::span<Index> run) { target = std::ranges::copy(run, target).out; });
  cells.starts = starts, cells.nodes = nodes;
}

CellMesh pieceOf(const Job& job, const Value& piece) {
  CellMesh cells;
  cells.points = pointsOf(job, numbersOf(job, piece["points"], 3 * piece["pointCount"].count(), "points"));
  if (piece.has("Cells")) {
    const Value arrays = piece["Cells"]["arrays"];
    const IndexLists lists = cellListsOf(job, piece, "Cells");
    setTypedCells(job, cells, lists, numbersOf(job, arrays["types"], lists.size(), "types in Cells"));
    listFacesOfPolyhedra(job, arrays, cells);
  } else {
    setPolyCells(cells, {cellListsOf(job, piece, "Verts"), cellListsOf(job, piece, "Lines"),
                         cellListsOf(job, piece, "Polys"), cellListsOf(job, piece, "Strips")});
  }
  for (const Value& field : piece["fields"].items()) {
    cells.arrays.push_back(
        {field["name"].text(), field["onCells"].flag(), field["width"].count(), numbersOf(job, field),
         field["role"].choice<DataArray::Role>({"", "Scalars", "Vectors", "Normals", "TCoords"})});
  }
  return cells;
}

Value readVtkPieces(Job& job, const Value& params) {
  std::vector<CellMesh> pieces;
  for (const Value& piece : params["pieces"].items()) pieces.push_back(pieceOf(job, piece));
  // The first piece that has points speaks for the file.
  const auto first =
      std::ranges::find_if(pieces, [](const CellMesh& piece) { return piece.points.size() > 0; });
  if (first != pieces.end()) {
    for (const Value& name : params["unread"].items()) first->unread.push_back(name.text());
    for (const Value& name : params["parts"].items()) first->parts.push_back(name.text());
  }
  Reading reading = surfaceOfPieces(job, std::move(pieces));
  finish(job, reading.mesh);
  Value result = record({{"mesh", share(std::move(reading.mesh))}});
  if (!reading.colourBy.empty()) result.set("colourBy", reading.colourBy);
  return result;
}

/// In the type that it came in, unless an operation has since made values that do not fit.
Value storedValues(const Attribute& attribute) {
  const size_t count = attribute.values.size();
  if (attribute.name == "color") {
    const Array<uint8_t> bytes(count);
    std::ranges::transform(attribute.values, bytes.begin(),
                           [](float value) { return clamp(value, 0.0f, 1.0f) * 255 + 0.5f; });
    return bytes;
  }
  Value stored = attribute.exact.empty() ? Value(attribute.values) : Value(attribute.exact);
  visit(static_cast<NumberType>(attribute.stored), [&]<class T>(T) {
    const Array<T> values(count);
    for (size_t i = 0; i < count; ++i) {
      const double value = attribute.exact.empty() ? attribute.values[i] : attribute.exact[i];
      if (std::is_integral_v<T> && !(value >= std::numeric_limits<T>::lowest() &&
                                     value <= static_cast<double>(std::numeric_limits<T>::max())))
        return;
      values[i] = value;
      if (values[i] != value && !std::isnan(value)) return;
    }
    stored = TypedArray{attribute.stored, values.template as<uint8_t>()};
  });
  return stored;
}

/// The mesh with nothing on its corners, which VTK cannot hold.
Value vtkArrays(Job& job, const Value& params) {
  Mesh mesh = withMaterialColors(*params["mesh"].mesh());
  for (const char* name : {"color", "uv"}) {
    if (attributeOn(mesh, Domain::corner, name)) mesh = withOnVertices(job, mesh, {name});
  }
  if (attributeOn(mesh, Domain::corner, "normal") && !moveToVertices(job, mesh, "normal"))
    job.warn("VTK's files cannot hold normals that differ around a vertex.");
  Value::List fields;
  for (const Attribute& attribute : mesh.attributes) {
    if (attribute.domain == Domain::corner) continue;
    fields.push_back(record({{"name", attribute.name},
                             {"onCells", attribute.domain == Domain::face},
                             {"width", attribute.width},
                             {"values", storedValues(attribute)}}));
  }
  return record(
      {{"positions", mesh.positions.wide.empty() ? Value(mesh.positions.single) : Value(mesh.positions.wide)},
       {"corners", mesh.corners},
       {"faceStarts", mesh.faceStarts},
       {"faceParts", mesh.faceParts},
       {"fields", fields}});
}

const HostOperation readVtkPiecesOperation("readVtkPieces", readVtkPieces);
const HostOperation vtkArraysOperation("vtkArrays", vtkArrays);

}  // namespace
}  // namespace meshlens::io
