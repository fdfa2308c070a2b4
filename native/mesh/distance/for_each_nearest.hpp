#pragma once

#include <bit>

#include "mesh/distance/nearest.hpp"
#ifdef __CUDACC__
#include "mesh/distance/nearest_warp.hpp"
#endif

namespace meshlens::ML_BACKEND {

/// Queries are made in *runs* of this many bundles, each of which takes its hints from the last.
inline constexpr int kBundlesInRun = 8;

/// Calls take(i, closest) for the query queryAt(i), for each i below `count`, except where its x is NaN. This
/// is quickest where queries lie close to the others of their bundle, and to those of the bundle before.
template <class QueryAt, class Take>
void forEachNearest(Exec& exec, const Nearest& nearest, size_t count, QueryAt queryAt, Take take) {
  constexpr size_t kBundle = Nearest::kBundle, kRun = kBundle * kBundlesInRun;
#ifdef __CUDACC__
  // A warp walks the ways of all its queries, one after another. Few queries lie far apart and would leave
  // the GPU idle, so they are spread over this many warps, whose spare threads repeat a neighbour's.
  constexpr size_t kWarps = 8192;
  const size_t perWarp = std::bit_floor(clamp<size_t>(count / kWarps, 1, kRun));
  const size_t width = min(perWarp, kBundle), copies = kBundle / width;
  exec.forEach(divideUp(count, perWarp) * kBundle, [=] ML_DEVICE(size_t thread) {
    const size_t first = thread / kBundle * perWarp + thread % kBundle / copies;
    Index hint = 0;
    for (size_t i = first; i < first + perWarp; i += width) {
      const Vec3f query = i < count ? queryAt(i) : Vec3f{NAN, 0, 0};
      const Bvh::Closest closest = nearest.toBundle(query, hint);
      if (std::isnan(query.x)) continue;
      hint = closest.leaf;
      if (thread % copies == 0) take(i, closest);
    }
  });
#else
  exec.forEach(divideUp(count, kRun), [&](size_t run) {
    Bvh::Closest found[kBundle] = {};
    for (size_t first = run * kRun; first < min(count, (run + 1) * kRun); first += kBundle) {
      Vec3f queries[kBundle];
      for (size_t lane = 0; lane < kBundle; ++lane)
        queries[lane] = first + lane < count ? queryAt(first + lane) : Vec3f{NAN, 0, 0};
      exec.job.throwIfCancelled();
      nearest.toBundle(queries, found);
      for (size_t lane = 0; lane < kBundle; ++lane) {
        if (!std::isnan(queries[lane].x)) take(first + lane, found[lane]);
      }
    }
  });
#endif
}

}  // namespace meshlens::ML_BACKEND
