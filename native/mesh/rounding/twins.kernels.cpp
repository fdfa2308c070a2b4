#include "mesh/rounding/twins.hpp"

namespace meshlens::ML_BACKEND {

std::optional<Soup> withTwinsMerged(Exec& exec, const Soup& soup, const Audit& audit, Precision precision) {
  const Buffer<FacePair> pairs = exec.upload(audit.crossings);
  const Buffer<Index> triangleOf = audit.suspects.triangleOf;
  const Buffer<Index> twinOf = exec.filled(soup.points.size(), kNone);
  exec.forEach(pairs.size(), [=] ML_DEVICE(size_t i) {
    const Triangle first = soup.triangles[triangleOf[pairs[i].first]],
                   second = soup.triangles[triangleOf[pairs[i].second]];
    for (int k = 0; k < 9; ++k) {
      const Index a = first[k / 3], b = second[k % 3];
      const double reach = kLeastReach * precision.unitAt(soup.points[a]);
      if (a != b && length(soup.points[a] - soup.points[b]) <= reach) fetchMin(twinOf[max(a, b)], min(a, b));
    }
  });
  if (exec.countIf(twinOf.size(), [=] ML_DEVICE(size_t point) { return twinOf[point] != kNone; }) == 0)
    return std::nullopt;
  const Buffer<Index> corners = soup.triangles.as<Index>();
  Soup merged = soup;
  // One step only, so that no point moves further along a chain of them.
  merged.triangles = exec.tabulate<Index>(corners.size(),
                                          [=] ML_DEVICE(size_t corner) {
                                            return min(corners[corner], twinOf[corners[corner]]);
                                          })
                         .as<Triangle>();
  return merged;
}

}  // namespace meshlens::ML_BACKEND
