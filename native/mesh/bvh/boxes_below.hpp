#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

/// For each i, the box around boxOf(i, leaf) for all the leaves below node `chosen[i]`.
template <class BoxOf>
Buffer<Box3f> boxesBelow(Exec& exec, const Bvh& bvh, const Buffer<Index>& chosen, BoxOf boxOf) {
  // A large node is shared among threads in pieces of this many leaves.
  constexpr Index kPiece = 256;
  const Buffer<Index> starts = exec.offsets(chosen.size(), [=] ML_DEVICE(size_t i) {
    return (bvh.nodes[chosen[i]].last - bvh.nodes[chosen[i]].first) / kPiece + 1;
  });
  const Buffer<Index> ownerOf(exec.last(starts));
  exec.forEach(chosen.size(), [=] ML_DEVICE(size_t i) {
    for (Index piece = starts[i]; piece < starts[i + 1]; ++piece) ownerOf[piece] = i;
  });
  const Buffer<Box3f> pieces = exec.tabulate<Box3f>(ownerOf.size(), [=] ML_DEVICE(size_t piece) {
    const Index i = ownerOf[piece], first = bvh.nodes[chosen[i]].first + (piece - starts[i]) * kPiece;
    const Index last = min(bvh.nodes[chosen[i]].last, first + kPiece - 1);
    Box3f box = Box3f::empty();
    for (Index leaf = first; leaf <= last; ++leaf) box = box.merged(boxOf(i, leaf));
    return box;
  });
  return exec.tabulate<Box3f>(chosen.size(), [=] ML_DEVICE(size_t i) {
    Box3f box = Box3f::empty();
    for (Index piece = starts[i]; piece < starts[i + 1]; ++piece) box = box.merged(pieces[piece]);
    return box;
  });
}

}  // namespace meshlens::ML_BACKEND
