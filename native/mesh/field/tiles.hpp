// A field's picture within triangles, where one value a face or a vertex would be false.
//
// The altitude onto a triangle's longest side cuts it into two halves. In each, u runs from 0 at the sharp
// tip to 1 at the altitude, and v from 0 on the longest side to 1 on the side opposite. A tile is a rectangle
// in u and v, with the field's values at 3 × 3 points. Each half is a binary tree of tiles, halved in u or in
// v, so that a sliver is cut only across its length, and a linear field needs no cut at all.
#pragma once

#include "mesh/field/field.hpp"

namespace meshlens {

struct TileOptions {
  /// The layer that stands wherever there are no tiles, on the file's vertices or faces.
  Domain domain;
  Array<float> values;
  /// Whether the field can jump, as thickness does at the rim of a pocket. Distance cannot.
  bool jumps;
};

/// The Tiles of extension/protocol/mesh.ts, or null where the layer is good enough. They are refined where
/// they disagree with the field or with the survey, the largest faults first and within a fixed budget, and
/// they reach the survey's extremes.
Value tilesOf(const Job& job, const HostSurface& surface, const Field& field, const Survey& survey,
              const TileOptions& options);

}  // namespace meshlens
