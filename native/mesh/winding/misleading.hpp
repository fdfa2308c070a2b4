#pragma once

#include "mesh/distance/sight.hpp"

namespace meshlens::ML_BACKEND {

/// What makes the nearest face a wrong measure of depth. From samples, which cost little beside a grid.
struct Misleading {
  bool buried, insideOut;

  static Misleading build(Exec& exec, const Mesh& mesh) {
    const Buffer<Site> sites = samplesOn(exec, derive<Surface>(exec, mesh), 2048);
    const Buffer<float> front = windingBeside(exec, mesh, sites, 1),
                        back = windingBeside(exec, mesh, sites, -1);
    // Around holes the numbers take any value between.
    return {0 < exec.countIf(sites.size(),
                             [=] ML_DEVICE(size_t i) { return front[i] > 0.75f && back[i] > 0.75f; }),
            0 < exec.countIf(sites.size(), [=] ML_DEVICE(size_t i) { return front[i] < -0.75f; })};
  }
};

inline void warnIfMisleading(Exec& exec, const Mesh& mesh) {
  const auto [buried, insideOut] = derive<Misleading>(exec, mesh);
  const std::string wayOut = " Measure to the solid instead (--to-solid).";
  if (buried) exec.job.warn("Shells overlap, so some distances are to buried faces." + wayOut);
  if (insideOut)
    exec.job.warn("Some of the surface is inside out, so what it encloses counts as outside." + wayOut);
}

}  // namespace meshlens::ML_BACKEND
