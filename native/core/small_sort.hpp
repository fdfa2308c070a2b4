#pragma once

#include "core/portable.hpp"

namespace meshlens {

/// Sorts within one thread of a kernel: by insertion while that is quickest, and by heap beyond, so that a
/// vertex with a million neighbours is no hang. Not stable.
template <class T, class Less>
ML_SHARED void sortInPlace(T* items, size_t count, const Less& less) {
  if (count <= 32) {
    for (size_t i = 1; i < count; ++i) {
      const T item = items[i];
      size_t place = i;
      for (; place > 0 && less(item, items[place - 1]); --place) items[place] = items[place - 1];
      items[place] = item;
    }
    return;
  }
  const auto sink = [&](size_t parent, size_t end) {
    for (size_t child; (child = 2 * parent + 1) < end; parent = child) {
      if (child + 1 < end && less(items[child], items[child + 1])) ++child;
      if (!less(items[parent], items[child])) break;
      exchange(items[parent], items[child]);
    }
  };
  for (size_t parent = count / 2; parent-- > 0;) sink(parent, count);
  for (size_t end = count; --end > 0;) {
    exchange(items[0], items[end]);
    sink(0, end);
  }
}

}  // namespace meshlens
