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
  bool hasOutliers;

  static Target of(Exec& exec, const Mesh& mesh) {
    return {frameOf(exec.job, mesh), treeToMeasureTo(exec, mesh), magnitudeOf(localBulkOf(exec.job, mesh)),
            meshlens::hasOutliers(exec.job, mesh)};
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
    return !isFar(point) && isDoubtful(rough, hint)
               ? preciseDistanceTo(frame.toLocal(point).as<double>(), hint)
               : rough;
  }

  /// From a site on another mesh, which rounding may have put off its face.
  ML_DEVICE double distanceFrom(const Origin& from, Site site, Index& hint) const {
    const Frame own = from.surface.frame;
    if (!from.reachesOut(site.triangle)) return distanceTo(own.toWorld(site.point), hint);
    const double rough = roughDistanceTo(own.toWorld(site.point), hint, 0);
    const Triangle3f face = from.surface.corners(site.triangle);
    if (own.toLocalLength(rough) > kRoughShare * magnitudeOf(face.box())) return rough;
    const Vec3d point = widened(face).closestTo(site.point.as<double>());
    return preciseDistanceTo((point / own.scale + (own.origin - frame.origin)) * frame.scale, hint);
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

  ML_DEVICE bool isDoubtful(double distance, Index leaf) const {
    if (!hasOutliers || leaf == kNone) return false;
    const float magnitude = magnitudeOf(bvh.leaves[leaf].box());
    return magnitude > bulkMagnitude && frame.toLocalLength(distance) < kRoughShare * magnitude;
  }

  /// `query` is in the frame.
  ML_DEVICE ML_NOINLINE double preciseDistanceTo(Vec3d query, Index hint) const {
    double least = kInfinity;
    float reach = kInfinity;
    const auto visit = [&](Index leaf) {
      reach = least = min(least, length(widened(bvh.leaves[leaf]).closestTo(query) - query));
    };
    const Vec3f rounded = query.as<float>();
    const auto bound = [&]<class Bound>(const Bound& box) -> float {
      if constexpr (std::is_same_v<Bound, OrientedBox>)
        return std::sqrt(box.squaredDistanceTo(rounded)) - box.marginFor(length(rounded));
      else
        return std::sqrt(
            Box3d{box.low.template as<double>(), box.high.template as<double>()}.squaredDistanceTo(query));
    };
    if (hint != kNone) visit(hint);
    bvh.search(reach, bound, visit);
    return frame.toWorldLength(least);
  }
};

}  // namespace meshlens::ML_BACKEND
