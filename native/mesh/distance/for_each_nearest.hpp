#pragma once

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
  exec.forEach(divideUp(count, kRun) * kBundle, [=] ML_DEVICE(size_t thread) {
    const size_t first = thread / kBundle * kRun + thread % kBundle;
    Index hint = 0;
    for (size_t i = first; i < first + kRun; i += kBundle) {
      const Vec3f query = i < count ? queryAt(i) : Vec3f{NAN, 0, 0};
      const Bvh::Closest closest = nearest.toBundle(query, hint);
      if (!std::isnan(query.x)) take(i, closest), hint = closest.leaf;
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
