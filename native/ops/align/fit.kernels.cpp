// Gauss–Newton steps on the distance to the fixed mesh (Fitzgibbon 2003), which over a face are the
// point-to-plane steps of Chen and Medioni 1992, with Tukey's biweight to trim. The moving points need no
// normals. A pass is two or three launches, and the host waits only for the last. Sums run in a fixed order,
// the same on every back end.
#include "ops/align/fit.hpp"

#include "mesh/bulk.hpp"
#include "mesh/distance/point_tree.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A turn, a shift and a change of scale.
constexpr int kUnknowns = 7;
constexpr Index kBatch = kBackend == Backend::cpu ? 16 : 1;
/// Holds a pose still along whatever its points leave free, such as a cylinder's axis. Rough matches need
/// more.
constexpr float kRoughDamping = 3e-3f, kExactDamping = 1e-5f;
/// In the tree's frame: a few roundings of a float.
constexpr float kRounding = 2e-6f;

/// The plane that stands for the fixed mesh near a point. The point's height above it is their distance.
struct Match {
  Vec3f place, normal;
};

/// Beside the disc, the plane is that which faces the point from the rim.
ML_DEVICE inline Match matchWithDisc(Vec3f point, Vec3f middle, Vec3f normal, float radius) {
  const Vec3f across = point - middle - normal * dot(point - middle, normal);
  const float squared = squaredLength(across);
  const Vec3f rim = middle + across * (radius / std::sqrt(max(squared, radius * radius)));
  return {rim, squared <= radius * radius ? normal : normalized(point - rim)};
}

ML_DEVICE inline Match matchRoughly(const Guide& guide, Vec3f point) {
  const Patch& patch = guide.near(point);
  return matchWithDisc(point, patch.point, patch.normal, guide.discRadius);
}

/// Without a normal where nothing is within the cutoff. `hint` is the leaf that the point matched last.
ML_DEVICE Match matchExactly(const Fixed& fixed, Vec3f point, float cutoff, Index& hint) {
  // A cloud's point stands for the surface around it, too.
  const float radius = fixed.isCloud ? fixed.guide.discRadius * fixed.scale : kRounding;
  const float reach = cutoff * fixed.scale + radius;
  const Vec3f query = fixed.origin + point * fixed.scale;
  const Bvh::Closest closest = fixed.tree.closestTo(query, reach * reach, hint);
  hint = closest.leaf;
  if (hint == kNone) return {point, {0, 0, 0}};
  const Vec3f normal = fixed.isCloud ? fixed.guide.near((closest.point - fixed.origin) / fixed.scale).normal
                                     : normalized(fixed.tree.leaves[hint].areaVector());
  const Match match = matchWithDisc(query, closest.point, normal, radius);
  return {(match.place - fixed.origin) / fixed.scale, match.normal};
}

/// The normal equations of some points. The last column is their right-hand side.
struct Equations {
  float sums[kUnknowns][kUnknowns + 1];
  float weight, cost;

  /// `turned` is the point as the pose turns it, and `distance` has the sign of `direction`.
  ML_DEVICE void add(Vec3f turned, Vec3f direction, float distance, float inverseCutoff, bool fitsScale) {
    const float inside = 1 - (distance * inverseCutoff) * (distance * inverseCutoff);
    if (!(inside > 0)) {
      cost += 1;
      return;
    }
    cost += 1 - inside * inside * inside, weight += inside * inside;
    const Vec3f moment = cross(turned, direction);
    const float growth = fitsScale ? dot(turned, direction) - distance : 0;
    const float row[kUnknowns + 1] = {moment.x,    moment.y,    moment.z, direction.x,
                                      direction.y, direction.z, growth,   -distance};
    for (int i = 0; i < kUnknowns; ++i) {
      const float weighted = inside * inside * row[i];
      for (int k = 0; k <= kUnknowns; ++k) sums[i][k] += weighted * row[k];
    }
  }

  ML_DEVICE void add(const Equations& other) {
    for (int i = 0; i < kUnknowns; ++i)
      for (int k = 0; k <= kUnknowns; ++k) sums[i][k] += other.sums[i][k];
    weight += other.weight, cost += other.cost;
  }

  /// Leaves the answer in the last column. Damped, the matrix is positive definite and needs no pivoting.
  ML_DEVICE void solve(float damping) {
    for (int i = 0; i < kUnknowns; ++i) sums[i][i] += damping * (weight + 1);
    for (int i = 0; i < kUnknowns; ++i) {
      const float inverse = 1 / max(sums[i][i], damping);
      for (int k = 0; k <= kUnknowns; ++k) sums[i][k] *= inverse;
      for (int other = 0; other < kUnknowns; ++other) {
        const float factor = other == i ? 0 : sums[other][i];
        for (int k = 0; k <= kUnknowns; ++k) sums[other][k] -= factor * sums[i][k];
      }
    }
  }

  ML_DEVICE Vec3f answerFrom(int first) const {
    return {sums[first][kUnknowns], sums[first + 1][kUnknowns], sums[first + 2][kUnknowns]};
  }
};

/// One pass over the points, for all poses.
struct Pass {
  Guide guide;
  Buffer<Vec3f> points;
  Buffer<Pose> poses;
  /// For each pose and then each point. Both are empty where the guide gives the matches.
  Buffer<Match> matches;
  Buffer<float> distances;
  float cutoff;
  bool fitsScale;

  ML_VECTORISED ML_DEVICE Equations equationsOf(Index which, Index first, Index end) const {
    const Pose pose = poses[which];
    const float inverseScale = 1 / pose.scale, inverseCutoff = 1 / cutoff;
    Equations equations{};
    // Apart from the sums, the look-ups do not wait for each other's memory.
    for (; first < end; first += kBatch) {
      const Index count = min(Index{kBatch}, end - first), at = which * points.size() + first;
      Vec3f turned[kBatch], normals[kBatch];
      float heights[kBatch];
      for (Index i = 0; i < count; ++i) {
        turned[i] = pose.turn(points[first + i]);
        const Vec3f point = turned[i] * pose.scale + pose.shift;
        const Match match = matches.empty() ? matchRoughly(guide, point) : matches[at + i];
        normals[i] = match.normal;
        heights[i] = match.normal == Vec3f{0, 0, 0} ? kInfinity
                                                    : dot(point - match.place, match.normal) * inverseScale;
        if (!matches.empty()) distances[at + i] = std::fabs(heights[i]);
      }
      for (Index i = 0; i < count; ++i)
        equations.add(turned[i], normals[i], heights[i], inverseCutoff, fitsScale);
    }
    return equations;
  }
};

ML_VECTORISED ML_DEVICE Pose stepped(const Pose& pose, Equations equations, float damping, size_t points) {
  equations.solve(damping);
  // A linear model says nothing of larger changes.
  const float growth = clamp(equations.sums[kUnknowns - 1][kUnknowns], -0.1f, 0.1f);
  return {pose.turn.then(Turn<float>::along(equations.answerFrom(0), 2)),
          pose.shift + equations.answerFrom(3) * pose.scale, pose.scale * (1 + growth),
          equations.cost / points};
}

}  // namespace

Fixed Fixed::exactly(Exec& exec, const Mesh& mesh, const Outline& outline) const {
  const Frame frame = frameOf(exec.job, mesh);
  return {guide, treeToMeasureTo(exec, mesh), mesh.faceCount() == 0, frame.toLocal(outline.centre),
          static_cast<float>(frame.toLocalLength(outline.radius))};
}

Fitted fit(Exec& exec, const Fixed& fixed, const Buffer<Vec3f>& points, const std::vector<Pose>& starts,
           Passes passes) {
  const bool isExact = fixed.tree.root != kNone;
  const Index count = points.size();
  // Points are summed in runs, and then the runs are, so neither loop is long.
  const Index run = max<Index>(32, std::sqrt(count)), runs = divideUp(count, run);
  const Buffer<Pose> poses = exec.upload(Array<Pose>::adopt(starts));
  const Buffer<Match> matches(isExact ? poses.size() * count : 0);
  const Buffer<float> distances(matches.size());
  const Buffer<Index> hints = exec.filled(matches.size(), kNone);
  const Buffer<Equations> partial(poses.size() * runs);

  for (int number = 0; number < passes.count; ++number) {
    const float cutoff =
        passes.firstCutoff + (passes.lastCutoff - passes.firstCutoff) * number / max(passes.count - 1, 1);
    // A search of the tree costs many times the rest of a pass, and its planes still hold after one step.
    if (isExact && number % 2 == 0) {
      exec.forEach(matches.size(), [=] ML_DEVICE(Index i) {
        const Pose pose = poses[i / count];
        matches[i] = matchExactly(fixed, pose(points[i % count]), cutoff * pose.scale, hints[i]);
      });
    }
    const Pass pass{fixed.guide, points, poses, matches, distances, cutoff, passes.fitsScale};
    exec.forEach(partial.size(), [=] ML_DEVICE(Index i) {
      const Index first = i % runs * run;
      partial[i] = pass.equationsOf(i / runs, first, min(first + run, count));
    });
    exec.forEach(poses.size(), [=] ML_DEVICE(size_t pose) {
      Equations equations = partial[pose * runs];
      for (Index i = 1; i < runs; ++i) equations.add(partial[pose * runs + i]);
      poses[pose] = stepped(poses[pose], equations, isExact ? kExactDamping : kRoughDamping, count);
    });
  }
  const Array<Pose> fitted = exec.download(poses);
  return {{fitted.begin(), fitted.end()}, distances};
}

}  // namespace meshlens::ML_BACKEND
