// Steps that every reader takes between the file's values and a Mesh.
#pragma once

#include "exec/threads.hpp"
#include "io/faults.hpp"
#include "mesh/mesh.hpp"

namespace meshlens::io {

/// Items for a task that does little with each.
inline constexpr size_t kLightBlock = 1 << 16;

/// Joins the vector that `select` picks in each piece, and frees those vectors.
template <class Piece, class Select>
auto concatenate(const Job& job, std::vector<Piece>& pieces, const Select& select) {
  using Values = std::remove_reference_t<std::invoke_result_t<Select, Piece&>>;
  std::vector<size_t> starts{0};
  for (Piece& piece : pieces) starts.push_back(starts.back() + std::invoke(select, piece).size());
  const Array<typename Values::value_type> joined(starts.back());
  parallelTasks(job, pieces.size(), [&](size_t index) {
    const Values values = std::move(std::invoke(select, pieces[index]));
    std::ranges::copy(values, joined.data() + starts[index]);
  });
  return joined;
}

/// The first index below `count` for which `holds`, else `count`.
template <class Holds>
size_t findFirst(const Job& job, size_t count, const Holds& holds) {
  std::vector<uint8_t> found(divideUp(count, kLightBlock));
  parallelBlocks(job, count, kLightBlock, [&](size_t begin, size_t end) {
    bool any = false;
    for (size_t index = begin; index < end; ++index) any |= holds(index);
    found[begin / kLightBlock] = any;
  });
  size_t index = min(count, (std::ranges::find(found, 1) - found.begin()) * kLightBlock);
  while (index < count && !holds(index)) ++index;
  return index;
}

/// Row `rows[i]` of `values` for each i; kNone gives zeros.
template <class T>
Array<T> gather(const Job& job, const Array<T>& values, const Array<Index>& rows, size_t width = 1) {
  if (values.empty()) return {};
  const Array<T> gathered(rows.size() * width);
  parallelBlocks(job, rows.size(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      for (size_t k = 0; k < width; ++k)
        gathered[i * width + k] = rows[i] == kNone ? T{} : values[rows[i] * width + k];
    }
  });
  return gathered;
}
Attribute gather(const Job& job, Attribute attribute, const Array<Index>& rows);

/// Running totals from zero, one more than the sizes.
Array<Index> startsOf(const Array<Index>& sizes);
/// Sets the face starts, unless every face is a triangle.
void setFaceSizes(Mesh& mesh, const Array<Index>& sizes);

/// A label that holds from a face on, until the next change.
struct LabelChange {
  size_t face;
  Index label;
};
/// Each face's label; kNone before the first change.
Array<Index> labelFaces(const std::vector<LabelChange>& changes, size_t faceCount);

/// A colour attribute from RGBA values that run either to 1 or to 255, which text formats do not declare. NaN
/// marks what the file left out.
Attribute colorsOfUnknownScale(const Job& job, Domain domain, Array<float> values);

/// Drops faces of fewer than three vertices with a warning, and stored directions that are not finite or all
/// zero. Refuses a mesh with nothing in it.
void finish(Job& job, Mesh& mesh);

}  // namespace meshlens::io
