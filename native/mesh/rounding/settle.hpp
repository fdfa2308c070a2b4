#pragma once

#include "mesh/arrangement/soup.hpp"

namespace meshlens::ML_BACKEND {

struct Settled {
  Soup soup;
  /// The triangles that are still faulty. Without any, the soup is proved to bound a solid.
  Buffer<Index> faulty;
};

/// Rids a boundary that was just rounded of the faults that rounding made, and parts what only touches.
/// `uncut` has the triangles that its origins name, or is empty where its own are not pieces of those.
Settled settled(Exec& exec, Soup soup, const Buffer<Triangle>& uncut, Precision precision, int rounds);

}  // namespace meshlens::ML_BACKEND
