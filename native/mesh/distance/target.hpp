// The two ends of a distance from one mesh to another, each of which has its own frame.
//
// On a face that reaches out to an outlier, floats are coarser than the bulk's details. Where that could show
// in a distance, it is measured again in doubles.
#pragma once

#include "mesh/bulk.hpp"
#include "mesh/distance/point_tree.hpp"
#include "mesh/field/field.hpp"

namespace meshlens::ML_BACKEND {

/// The mesh that sites lie on.
struct Origin {
  Surface surface;
  /// The largest coordinate of any point but the outliers, in the frame.
  float bulkMagnitude;

  static Origin of(Exec& exec, const Mesh& mesh) {
    return {derive<Surface>(exec, mesh), magnitudeOf(localBulkOf(exec.job, mesh))};
  }

  ML_SHARED bool hasOutliers() const { return magnitudeOf(surface.box) > bulkMagnitude; }
  ML_DEVICE bool reachesOut(Index triangle) const {
    return hasOutliers() && magnitudeOf(surface.corners(triangle).box()) > bulkMagnitude;
  }
};

/// A mesh's surface, or a cloud's points, to be asked about points in the files' coordinates.
struct Target {
  /// In the frame, and past any stray vertex. From further away the bulk is a dot, and float32 would
  /// overflow.
  static constexpr double kFarthest = 2 * kFarthestPoint;
  /// Of a coordinate. A longer distance keeps three digits in floats.
  static constexpr float kRoughShare = 0x1p-10f;

  Frame frame;
  Bvh bvh;
  /// As an Origin's.
  float bulkMagnitude;

  static Target of(Exec& exec, const Mesh& mesh) {
    return {frameOf(exec.job, mesh), treeToMeasureTo(exec, mesh), magnitudeOf(localBulkOf(exec.job, mesh))};
  }

  ML_DEVICE bool isFar(Vec3d point) const {
    return largestComponent(absolute(point - frame.origin)) * frame.scale > kFarthest;
  }

  /// A far point comes no nearer than kFarthest, in some direction.
  ML_DEVICE Vec3f toLocal(Vec3d point) const {
    return isFar(point) ? Vec3f{kFarthest, 0, 0} : frame.toLocal(point);
  }

  /// Stops at the first triangle within `enough`. Leaves the nearest leaf seen in `hint`.
  ML_DEVICE double distanceTo(Vec3d point, Index& hint, double enough = 0) const {
    const double rough = roughDistanceTo(point, hint, enough);
    const Vec3f query = toLocal(point);
    const float magnitude = largestComponent(absolute(query));
    const bool isAtOutlier =
        magnitude > 2 * bulkMagnitude && frame.toLocalLength(rough) < kRoughShare * magnitude;
    return isAtOutlier ? preciseDistanceTo(query.as<double>()) : rough;
  }

  /// From a site on another mesh, which rounding may have put off its face.
  ML_DEVICE double distanceFrom(const Origin& from, Site site, Index& hint) const {
    const Frame own = from.surface.frame;
    const double rough = roughDistanceTo(own.toWorld(site.point), hint, 0);
    if (!from.reachesOut(site.triangle)) return rough;
    const Triangle3f face = from.surface.corners(site.triangle);
    if (own.toLocalLength(rough) > kRoughShare * magnitudeOf(face.box())) return rough;
    const Vec3d point = widened(face).closestTo(site.point.as<double>());
    return preciseDistanceTo((point / own.scale + (own.origin - frame.origin)) * frame.scale);
  }

 private:
  ML_DEVICE static Triangle3d widened(const Triangle3f& t) {
    return {t.a.as<double>(), t.b.as<double>(), t.c.as<double>()};
  }

  ML_DEVICE double roughDistanceTo(Vec3d point, Index& hint, double enough) const {
    if (isFar(point)) return dot(point - frame.origin, normalized(point - frame.origin));
    const Vec3f query = frame.toLocal(point);
    const float settled = frame.toLocalLength(enough);
    float least = kInfinity, reach = kInfinity;
    const auto visit = [&](Index leaf) {
      const float squared = squaredLength(bvh.leaves[leaf].closestTo(query) - query);
      if (squared < least) least = squared, hint = leaf, reach = squared <= settled * settled ? 0 : squared;
    };
    if (hint != kNone) visit(hint);
    if (reach > 0) bvh.search(reach, [&](const auto& box) { return box.squaredDistanceTo(query); }, visit);
    return frame.toWorldLength(std::sqrt(least));
  }

  /// `query` is in the frame.
  ML_DEVICE ML_NOINLINE double preciseDistanceTo(Vec3d query) const {
    double least = kInfinity;
    float reach = kInfinity;
    const auto bound = [&](const Box3f& box) -> float {
      return std::sqrt(Box3d{box.low.as<double>(), box.high.as<double>()}.squaredDistanceTo(query));
    };
    bvh.search(reach, bound, [&](Index leaf) {
      reach = least = min(least, length(widened(bvh.leaves[leaf]).closestTo(query) - query));
    });
    return frame.toWorldLength(least);
  }
};

}  // namespace meshlens::ML_BACKEND
