#pragma once

#include "exec/threads.hpp"
#include "io/assembly.hpp"
#include "io/ply/ply_table.hpp"
#include "io/readers.hpp"

namespace meshlens::io {

/// Removes from the table the first scalar, or list, that has one of the names.
std::optional<PlyColumn> takeScalar(PlyTable& table, std::initializer_list<std::string_view> names);
std::optional<PlyColumn> takeList(PlyTable& table, std::initializer_list<std::string_view> names);

/// The columns side by side, as T. One that is missing is filled with `fallback`.
template <class T>
Array<T> interleave(const Job& job, const std::vector<std::optional<PlyColumn>>& columns, T fallback = 0) {
  const size_t rows = columns[0]->size(), width = columns.size();
  const Array<T> result(rows * width);
  parallelBlocks(job, rows, kLightBlock / 8, [&](size_t begin, size_t end) {
    for (size_t k = 0; k < width; ++k) {
      T* target = result.data() + k;
      if (!columns[k]) {
        for (size_t row = begin; row < end; ++row) target[row * width] = fallback;
        continue;
      }
      columns[k]->visitValues([&](const auto& values) {
        for (size_t row = begin; row < end; ++row) target[row * width] = static_cast<T>(values[row]);
      });
    }
  });
  return result;
}

/// Makes attributes of the columns that are left: normals, colours and UVs by their customary names, and
/// every other scalar under its own.
void addAttributes(Job& job, PlyTable& table, Domain domain, Mesh& mesh);

/// For another format whose points lie as a PLY element does.
Reading cloudOfTable(Job& job, const PlyHeader& header, PlyTable table);

}  // namespace meshlens::io
