#include "mesh/distance/deviation.hpp"

#include <cstdio>

#include "mesh/bvh/subset.hpp"
#include "mesh/distance/distance.hpp"
#include "mesh/distance/sampling.hpp"
#include "mesh/distance/sight.hpp"
#include "mesh/findings/solid.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Stratified, they give a share to about a thousandth.
constexpr size_t kSamples = 1 << 14;
/// Of the diagonal: a tenth of a printer's layer on a model as large as its bed.
constexpr double kInPlace = 1e-4;

/// The samples, and then sites at the corners of some triangles, one of each component among them. The
/// farthest place is often a corner, and a small part may have no sample.
Buffer<Site> sitesOf(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Components& components = derive<Components>(exec, mesh);
  const Buffer<Site> samples = samplesOn(exec, surface, kSamples);
  const size_t stride = divideUp(components.members.size(), kSamples / 2),
               spread = components.members.size() / max<size_t>(stride, 1);
  return exec.tabulate<Site>(kSamples + 3 * (spread + components.size()), [=] ML_DEVICE(size_t i) {
    if (i < kSamples) return samples[i];
    const size_t n = (i - kSamples) / 3;
    const Index t = n < spread ? components.members[n * stride] : components[n - spread][0];
    const Triangle3f face = surface.corners(t);
    // A little inside, so that it has this face's sides and no other's.
    const Vec3f corner = face[(i - kSamples) % 3];
    return Site{corner + (face.centroid() - corner) * 1e-3f, t};
  });
}

/// From the frame of one mesh to that of the other.
Buffer<Vec3f> carriedOver(Exec& exec, const Buffer<Site>& sites, const Mesh& from, const Mesh& to) {
  const Frame own = derive<Surface>(exec, from).frame, other = derive<Surface>(exec, to).frame;
  return exec.tabulate<Vec3f>(sites.size(), [=] ML_DEVICE(size_t i) {
    // Beyond this, squares would overflow.
    const Vec3f far{1e15f, 1e15f, 1e15f};
    return lowest(highest(other.toLocal(own.toWorld(sites[i].point)), -far), far);
  });
}

/// In the file's units.
Buffer<double> distancesTo(Exec& exec, const Mesh& mesh, const Buffer<Vec3f>& points) {
  const Frame frame = derive<Surface>(exec, mesh).frame;
  const Bvh& bvh = treeWithoutCopies(exec, mesh);
  const Buffer<double> distances(points.size());
  forEachQuery(exec, points.size(), [=] ML_DEVICE(size_t i, Index& hint) {
    const Bvh::Closest closest = bvh.closestTo(points[i], kInfinity, hint);
    hint = closest.leaf;
    distances[i] = frame.toWorldLength(std::sqrt(closest.squaredDistance));
  });
  return distances;
}

/// For sites that the result has left: whether each was inside the input, or is inside the result and could
/// not be seen. The second holds also where the input's faces were turned any way.
Buffer<uint8_t> buriedAmong(Exec& exec, const Mesh& input, const Mesh& result, const Buffer<Site>& sites) {
  if (sites.empty()) return {};
  const Surface& surface = derive<Surface>(exec, input);
  const Bvh& bvh = treeWithoutCopies(exec, input);
  const Buffer<float> front = windingBeside(exec, input, sites, 1),
                      back = windingBeside(exec, input, sites, -1);
  const Buffer<float> now = windingAtPoints(exec, result, WindingMethod::choose(exec, result, sites.size()),
                                            carriedOver(exec, sites, input, result));
  return exec.tabulate<uint8_t>(sites.size(), [=] ML_DEVICE(size_t i) {
    if (std::fabs(now[i]) < 0.5f) return false;
    if (front[i] * back[i] > 0 && min(std::fabs(front[i]), std::fabs(back[i])) > 0.5f) return true;
    bool seen = false;
    for (int side = -1; side <= 1 && !seen; side += 2)
      forEachView(surface, bvh, sites[i], i, side, [&](const Ray&, Vec3f) {
        seen = true;
        return false;
      });
    return !seen;
  });
}

std::string inWords(Vec3d size) {
  char text[80];
  std::snprintf(text, sizeof text, "%.4g × %.4g × %.4g", size.x, size.y, size.z);
  return text;
}

std::string inPercent(double share) { return std::to_string(std::lround(100 * share)) + "%"; }

}  // namespace

Deviation deviationOf(Exec& exec, const Mesh& input, const Mesh& result, double slack) {
  Deviation deviation{.sizeBefore = boundsOf(exec.job, input).size(),
                      .sizeAfter = boundsOf(exec.job, result).size()};
  if (&input == &result) return deviation;
  exec.job.progress("Measuring", 0);
  const double near = max(slack, kInPlace * length(deviation.sizeBefore));
  const Buffer<Site> sites = sitesOf(exec, input);
  const Buffer<double> distances = distancesTo(exec, result, carriedOver(exec, sites, input, result));
  // What is nearer than this is the rounding of single precision, whether it was buried or not.
  constexpr double kNoise = 1e-6;
  const Surface& surface = derive<Surface>(exec, input);
  const Buffer<Index> moved = exec.select(sites.size(), [=] ML_DEVICE(size_t i) {
    return distances[i] > kNoise * surface.frame.toWorldLength(spanAt(surface, sites[i].triangle));
  });
  const Buffer<uint8_t> buried = buriedAmong(exec, input, result, exec.gather(sites, moved));
  deviation.max = exec.reduce(moved.size(), 0.0, Max{},
                              [=] ML_DEVICE(size_t i) { return buried[i] ? 0 : distances[moved[i]]; });
  const uint64_t inside =
      exec.countIf(moved.size(), [=] ML_DEVICE(size_t i) { return moved[i] < kSamples && buried[i]; });
  const uint64_t lost = exec.countIf(moved.size(), [=] ML_DEVICE(size_t i) {
    return moved[i] < kSamples && !buried[i] && distances[moved[i]] > near;
  });
  deviation.lostArea = double(lost) / max<uint64_t>(kSamples - inside, 1);

  const Buffer<Site> theirs = samplesOn(exec, derive<Surface>(exec, result), kSamples);
  const Buffer<double> back = distancesTo(exec, input, carriedOver(exec, theirs, result, input));
  deviation.addedArea =
      double(exec.countIf(kSamples, [=] ML_DEVICE(size_t i) { return back[i] > near; })) / kSamples;
  return deviation;
}

void warnOfDeviation(Job& job, const Deviation& deviation) {
  // A hundredth shows to the eye. More may be new without a word, as a box's missing side is a sixth of it.
  constexpr double kNotable = 0.01, kNotablyNew = 0.25;
  const Vec3d before = deviation.sizeBefore, after = deviation.sizeAfter;
  if (largestComponent(absolute(after - before)) > kNotable * length(before))
    job.warn("The size changed from " + inWords(before) + " to " + inWords(after) + ".");
  if (deviation.lostArea > kNotable)
    job.warn(inPercent(deviation.lostArea) + " of the outer surface was lost or moved.");
  if (deviation.addedArea > kNotablyNew)
    job.warn(inPercent(deviation.addedArea) + " of the result's surface is new.");
}

}  // namespace meshlens::ML_BACKEND
