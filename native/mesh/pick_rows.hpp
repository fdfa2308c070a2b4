#pragma once

#include <span>

#include "core/array.hpp"
#include "exec/threads.hpp"

namespace meshlens {

/// Picks rows of `width` values. Rows past the end of `values` are those of `more`.
template <class T>
Array<T> pickRows(const Job& job, const Array<T>& values, size_t width, std::span<const Index> rows,
                  const Array<T>& more = {}) {
  if (values.empty()) return {};
  const Array<T> picked(rows.size() * width);
  parallelBlocks(job, rows.size(), 1 << 16, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const size_t at = rows[i] * width;
      std::copy_n(at < values.size() ? &values[at] : &more[at - values.size()], width, &picked[i * width]);
    }
  });
  return picked;
}

}  // namespace meshlens
