// The corners around a point that continue each other are a *fan*, and each fan has one point on the back.
#include "mesh/mend/thicken.hpp"

#include "mesh/adjacency.hpp"
#include "mesh/bulk.hpp"
#include "mesh/host_sets.hpp"
#include "mesh/ray.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Index following(Index half) { return half - half % 3 + nextCorner(half % 3); }

Vec3d normalOf(const Editor& editor, Index triangle) {
  const Triangle3d corners = editor.cornersOf(triangle);
  return normalized(cross(normalized(corners.b - corners.a), normalized(corners.c - corners.a)));
}

struct Fan {
  Index point;
  /// Weighted by angle.
  Vec3d normal{0, 0, 0};
  std::vector<Vec3d> faceNormals;
};

/// The way to the back, as long as makes it 1 behind the faces.
Vec3d wayBack(const Fan& fan) {
  Vec3d way = squaredLength(fan.normal) > 0 ? normalized(fan.normal) : fan.faceNormals[0];
  const auto agreement = [&](Vec3d normal) { return dot(normal, way); };
  // At a sharp crease the mean may lead out in front of a face. It is drawn to the one that it suits least.
  for (int step = 0; step < 32; ++step) {
    const Vec3d worst = std::ranges::min(fan.faceNormals, {}, agreement);
    if (agreement(worst) > 0.3) break;
    way = normalized(way + worst * (1.0 / (step + 3)));
  }
  // A crease is mitred, but to no spike longer than twice the thickness.
  return -way / max(agreement(std::ranges::min(fan.faceNormals, {}, agreement)), 0.5);
}

struct Step {
  Index point;
  /// In the frame.
  Vec3f way;
};

/// For each step, the share of it that comes out of no face from behind, and so hides none.
Array<float> clearShares(Exec& exec, const Mesh& mesh, const Buffer<Step>& steps) {
  /// Enough to leave the faces at its start, and the least that single precision holds well.
  constexpr float kLeast = 0.1f;
  const Surface& surface = derive<Surface>(exec, mesh);
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  return exec.download(exec.tabulate<float>(steps.size(), [=] ML_DEVICE(size_t i) {
    const Step step = steps[i];
    const auto isLeft = [&](Index leaf) { return dot(bvh.leaves[leaf].areaVector(), step.way) > 0; };
    const Ray::Hit hit = Ray(surface.points[step.point], step.way).cast(bvh, kLeast / 2, 1.1f, isLeft);
    return hit.leaf == kNone ? 1 : max(0.7f * hit.distance, kLeast);
  }));
}

}  // namespace

std::vector<Index> continuations(const Job& job, const Editor& editor, std::span<const Index> triangles) {
  /// Of the faces on one edge, how many each is compared with.
  constexpr size_t kMostCompared = 32;
  const auto startOf = [&](Index half) { return editor.pointsOf(triangles[half / 3])[half % 3]; };
  std::vector<std::pair<uint64_t, Index>> halves;
  for (Index half = 0; half < 3 * triangles.size(); ++half) {
    const Index a = startOf(half), b = startOf(following(half));
    halves.emplace_back(uint64_t{min(a, b)} << 32 | max(a, b), half);
  }
  std::ranges::sort(halves);
  std::vector<Index> mates(halves.size(), kNone);
  std::vector<std::tuple<double, Index, Index>> choices;
  for (size_t i = 0; i < halves.size(); ++i) {
    job.throwIfCancelled();
    const auto [edge, half] = halves[i];
    for (size_t j = i + 1; j < min(halves.size(), i + kMostCompared) && halves[j].first == edge; ++j) {
      const Index other = halves[j].second;
      const double bend = -dot(normalOf(editor, triangles[half / 3]), normalOf(editor, triangles[other / 3]));
      if (startOf(half) != startOf(other) && bend < 0.99) choices.emplace_back(bend, half, other);
    }
    if (i + 1 < halves.size() && halves[i + 1].first == edge) continue;
    std::ranges::sort(choices);
    for (const auto& [bend, a, b] : choices) {
      if (mates[a] == kNone && mates[b] == kNone) mates[a] = b, mates[b] = a;
    }
    choices.clear();
  }
  return mates;
}

void thicken(Exec& exec, const Mesh& mesh, std::span<const Index> triangles, double thickness,
             Editor& editor) {
  if (triangles.empty()) return;
  const std::vector<Index> mates = continuations(exec.job, editor, triangles);
  HostSets joined(mates.size());
  for (Index half = 0; half < mates.size(); ++half) {
    if (mates[half] != kNone) joined.unite(half, following(mates[half]));
  }
  std::vector<Fan> fans;
  std::vector<Index> fanOf(mates.size());
  for (Index corner = 0; corner < mates.size(); ++corner) {
    exec.job.throwIfCancelled();
    const Index t = triangles[corner / 3], first = joined.find(corner), k = corner % 3;
    if (first == corner) fans.push_back({editor.pointsOf(t)[k]});
    fanOf[corner] = first == corner ? fans.size() - 1 : fanOf[first];
    const Triangle3d face = editor.cornersOf(t);
    const Vec3d u = normalized(face[nextCorner(k)] - face[k]),
                v = normalized(face[previousCorner(k)] - face[k]);
    fans[fanOf[corner]].normal += normalOf(editor, t) * length(u - v);
    // A sliver's normal is mostly rounding.
    if (first == corner || length(cross(u, v)) > 1e-3)
      fans[fanOf[corner]].faceNormals.push_back(normalOf(editor, t));
  }

  const Frame frame = derive<Surface>(exec, mesh).frame;
  const double bulkMagnitude = frame.toWorldLength(magnitudeOf(localBulkOf(exec.job, mesh)));
  std::vector<Vec3d> ways;
  const Array<Step> steps(fans.size());
  for (size_t i = 0; i < fans.size(); ++i) {
    // Out at the corners of a wide ground, floats could not hold a thickness that suits the rest.
    const double magnitude = largestComponent(absolute(editor.position(fans[i].point) - frame.origin));
    const bool isOutlier = magnitude > 2 * bulkMagnitude;
    ways.push_back(wayBack(fans[i]) * max(thickness, isOutlier ? magnitude * 0x1p-19 : 0));
    steps[i] = {fans[i].point, (ways[i] * frame.scale).as<float>()};
  }
  const Array<float> shares = clearShares(exec, mesh, exec.upload(steps));
  const Index firstBack = editor.pointCount();
  for (size_t i = 0; i < fans.size(); ++i)
    editor.addPoint(editor.position(fans[i].point) + ways[i] * double{shares[i]});

  for (size_t i = 0; i < triangles.size(); ++i) {
    const Index t = triangles[i];
    const Triangle front = editor.pointsOf(t);
    Triangle back, values;
    for (int k = 0; k < 3; ++k)
      back[k] = firstBack + fanOf[3 * i + k], values[k] = editor.valuesAt(t, front[k]);
    editor.add({back.x, back.z, back.y}, {values.x, values.z, values.y}, t);
    for (int a = 0; a < 3; ++a) {
      if (mates[3 * i + a] != kNone) continue;
      const int b = nextCorner(a);
      editor.add({front[b], front[a], back[a]}, {values[b], values[a], values[a]}, t);
      editor.add({front[b], back[a], back[b]}, {values[b], values[a], values[b]}, t);
    }
  }
}

}  // namespace meshlens::ML_BACKEND
