#include "mesh/arrangement/soup.hpp"

#include "core/bits.hpp"

namespace meshlens::ML_BACKEND {

bool isBalanced(Exec& exec, const Soup& soup) {
  return 0 == exec.reduce(soup.size(), uint64_t{0}, Sum{}, [=] ML_DEVICE(size_t t) {
    const auto run = [](uint64_t from, uint64_t to) {
      const uint64_t hash = mix(min(from, to) << 32 | max(from, to));
      return (from < to ? hash : 0) - (to < from ? hash : 0);
    };
    const Triangle v = soup.triangles[t];
    return run(v.x, v.y) + run(v.y, v.z) + run(v.z, v.x);
  });
}

Excerpt Excerpt::of(Exec& exec, const Soup& soup, const Buffer<Index>& triangles) {
  if (triangles.empty()) return {};
  const Buffer<Index> corners = exec.gather(soup.triangles, triangles).as<Index>();
  const Buffer<Index> numbers = exec.zeroed<Index>(soup.points.size());
  exec.forEach(corners.size(), [=] ML_DEVICE(size_t corner) { storeRelaxed(numbers[corners[corner]], 1); });
  const Buffer<Index> used =
      exec.select(numbers.size(), [=] ML_DEVICE(size_t point) { return numbers[point] != 0; });
  exec.forEach(used.size(), [=] ML_DEVICE(size_t i) { numbers[used[i]] = i; });

  const MeshRef mesh = share({.positions = {{}, exec.download(exec.gather(soup.points, used))},
                              .corners = exec.download(exec.gather(numbers, corners))});
  const Surface& surface = derive<Surface>(exec, *mesh);
  if (surface.points.size() == used.size())
    return {triangles, used, mesh->positions.wide, mesh->corners.as<Triangle>(), mesh};
  const Buffer<Index> pointOf = exec.gather(used, surface.fileVertex);
  return {triangles, pointOf, exec.download(exec.gather(soup.points, pointOf)),
          exec.download(surface.triangles), mesh};
}

Soup replaced(Exec& exec, const Soup& soup, const Excerpt& excerpt, const Buffer<Successor>& successors,
              const Buffer<Vec3d>& newPoints, const Buffer<uint8_t>& kept) {
  const Buffer<Index> triangleOf = excerpt.triangleOf, pointOf = excerpt.pointOf;
  const Buffer<uint8_t> stays = kept.empty() ? exec.filled<uint8_t>(soup.size(), 1) : kept;
  const Buffer<Index> starts = exec.tabulate<Index>(
      soup.size() + 1, [=] ML_DEVICE(size_t t) { return t < stays.size() ? stays[t] : 0; });
  exec.forEach(triangleOf.size(),
               [=] ML_DEVICE(size_t i) { starts[triangleOf[i]] = stays[triangleOf[i]] = 0; });
  exec.scan(starts);

  // A triangle's place is the number of survivors and successors that come before it.
  const auto parentOf = [=] ML_DEVICE(size_t i) {
    return triangleOf[successors[i].parent & ~Successor::kTurned];
  };
  const size_t count = exec.last(starts) + successors.size();
  const Buffer<Triangle> triangles(count);
  const Buffer<Index> origins(count);
  constexpr size_t kRun = kBackend == Backend::cpu ? 256 : 1;
  exec.forEach(divideUp(stays.size(), kRun), [=] ML_DEVICE(size_t run) {
    size_t before = partitionPoint(successors.size(), [&](size_t i) { return parentOf(i) >= run * kRun; });
    for (size_t t = run * kRun; t < min(stays.size(), (run + 1) * kRun); ++t) {
      if (!stays[t]) continue;
      while (before < successors.size() && parentOf(before) < t) ++before;
      triangles[starts[t] + before] = soup.triangles[t];
      origins[starts[t] + before] = soup.origins[t];
    }
  });
  exec.forEach(successors.size(), [=] ML_DEVICE(size_t i) {
    const Index parent = parentOf(i), place = starts[parent] + i;
    for (int k = 0; k < 3; ++k) {
      const Index point = successors[i].corners[k];
      triangles[place][k] =
          point < pointOf.size() ? pointOf[point] : soup.points.size() + (point - pointOf.size());
    }
    origins[place] = soup.origins[parent] ^ (successors[i].parent & Successor::kTurned);
  });
  return {concatenated(exec, soup.points, newPoints), triangles, origins, soup.firstNewPoint, soup.bounds};
}

}  // namespace meshlens::ML_BACKEND
