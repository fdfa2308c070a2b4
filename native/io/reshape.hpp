// The same surface, arranged as a format needs it.
#pragma once

#include "mesh/mesh.hpp"

namespace meshlens::io {

/// The row of an attribute that holds at each corner.
Array<Index> rowsAtCorners(const Job& job, const Mesh& mesh, Domain domain);

struct Distinct {
  /// For each item, its number among the distinct ones, in the order of their first use.
  Array<Index> numbers;
  /// For each distinct one, its first item.
  Array<Index> firsts;
};
/// Compares rows of `width` words.
Distinct findDistinct(const Job& job, const Array<uint32_t>& words, size_t width);

Mesh triangulated(const Job& job, Mesh mesh);
/// Moves the named attributes to the vertices. A vertex whose corners differ is copied to the end.
Mesh withOnVertices(const Job& job, Mesh mesh, const std::vector<std::string>& names);
/// Moves the attribute to the vertices if that splits none. Otherwise drops it, and returns false.
bool moveToVertices(const Job& job, Mesh& mesh, const std::string& name);
/// One vertex for each position. What was on vertices moves to corners.
Mesh welded(const Job& job, Mesh mesh);
/// For formats without materials: gives a mesh that has no colours those of its materials.
Mesh withMaterialColors(Mesh mesh);

/// The mesh's attribute of that name, if it is on that domain.
const Attribute* attributeOn(const Mesh& mesh, Domain domain, std::string_view name);

}  // namespace meshlens::io
