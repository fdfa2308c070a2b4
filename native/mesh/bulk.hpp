// A mesh's *bulk* is all of it but its *outliers*: the few vertices that lie far beyond the rest, as a stray
// vertex or the corners of a huge ground plane do. Tolerances follow the bulk, so outliers cost it nothing.
#pragma once

#include "mesh/frame.hpp"

namespace meshlens {

/// No coordinate of a Surface's point is larger, so that a product of four differences is a finite float.
inline constexpr float kFarthestPoint = 0x1.fp28f;

/// Outliers are at least this many times as far out as the bulk is wide, with no vertex in between.
inline constexpr double kOutlierGap = 64;

/// The box around the bulk. It is `boundsOf` for a mesh without outliers. Cached on the mesh.
Box3d bulkOf(const Job& job, const Mesh& mesh);

bool hasOutliers(const Job& job, const Mesh& mesh);
/// Whether they make it a thousand times as large as its bulk, which no pole or needle does.
bool isDwarfed(const Job& job, const Mesh& mesh);

/// In the frame.
Box3f localBulkOf(const Job& job, const Mesh& mesh);

/// The frame of the mesh's Surface. It fits the bulk where the outliers would otherwise leave that a speck.
Frame frameOf(const Job& job, const Mesh& mesh);

}  // namespace meshlens
