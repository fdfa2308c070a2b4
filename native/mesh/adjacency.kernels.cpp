#include "mesh/adjacency.hpp"

#include "core/small_sort.hpp"

namespace meshlens::ML_BACKEND {

VertexCorners VertexCorners::of(Exec& exec, const Buffer<Triangle>& triangles, size_t vertexCount) {
  const Buffer<Triangle> keys = exec.tabulate<Triangle>(triangles.size(), [=] ML_DEVICE(size_t t) {
    return repeatsVertex(triangles[t]) ? Triangle{kNone, kNone, kNone} : triangles[t];
  });
  return {exec.group(keys.as<Index>(), vertexCount)};
}

VertexCorners VertexCorners::build(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  return of(exec, surface.triangles, surface.points.size());
}

Edges Edges::of(Exec& exec, const Buffer<Triangle>& triangles, size_t vertexCount) {
  const Buffer<Triangle> lowerEnds = exec.tabulate<Triangle>(triangles.size(), [=] ML_DEVICE(size_t t) {
    const Triangle v = triangles[t];
    return repeatsVertex(v) ? Triangle{kNone, kNone, kNone} : lowest(v, Triangle{v.y, v.z, v.x});
  });
  const Groups byLowerEnd = exec.group(lowerEnds.as<Index>(), vertexCount);
  const Buffer<Index> halfEdges = byLowerEnd.members;

  // The higher end above the half-edge, so that one comparison orders by both.
  const Buffer<uint64_t> keys = exec.tabulate<uint64_t>(halfEdges.size(), [=] ML_DEVICE(size_t i) {
    const Index half = halfEdges[i];
    return uint64_t{max(vertexAt(triangles, half), vertexAt(triangles, nextAround(half)))} << 32 | half;
  });
  const Buffer<Index> firstEdge = exec.offsets(vertexCount, [=] ML_DEVICE(size_t vertex) {
    const Index begin = byLowerEnd.starts[vertex], end = byLowerEnd.starts[vertex + 1];
    sortInPlace(keys.data() + begin, end - begin, [](uint64_t a, uint64_t b) { return a < b; });
    Index edges = 0;
    for (Index i = begin; i < end; ++i) edges += i == begin || keys[i] >> 32 != keys[i - 1] >> 32;
    return edges;
  });

  // A half-edge that takes no part already holds kNone here.
  const Buffer<Index> edgeOf = lowerEnds.as<Index>();
  const Buffer<Index> starts(exec.last(firstEdge) + 1);
  exec.forEach(vertexCount + 1, [=] ML_DEVICE(size_t vertex) {
    Index edge = firstEdge[vertex];
    if (vertex == vertexCount) {
      starts[edge] = halfEdges.size();
      return;
    }
    const Index begin = byLowerEnd.starts[vertex], end = byLowerEnd.starts[vertex + 1];
    for (Index i = begin; i < end; ++i) {
      if (i == begin || keys[i] >> 32 != keys[i - 1] >> 32) starts[edge++] = i;
      halfEdges[i] = static_cast<Index>(keys[i]);
      edgeOf[halfEdges[i]] = edge - 1;
    }
  });
  return {{starts, halfEdges}, edgeOf};
}

Edges Edges::build(Exec& exec, const Mesh& mesh) {
  const Surface& surface = derive<Surface>(exec, mesh);
  return of(exec, surface.triangles, surface.points.size());
}

}  // namespace meshlens::ML_BACKEND
