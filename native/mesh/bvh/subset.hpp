// Trees over some of a mesh's triangles. Their `triangleOf` gives the numbers among all.
#pragma once

#include "mesh/bvh.hpp"

namespace meshlens::ML_BACKEND {

Bvh treeOfChosen(Exec& exec, const Buffer<Vec3f>& points, const Buffer<Triangle>& triangles,
                 const Buffer<Index>& chosen, Box3f box);

/// For the nearest point and the first hit, which copies of a face do not change. No bound parts those, so a
/// search would test them all. Where they are many, this has only the first that faces each way.
const Bvh& treeWithoutCopies(Exec& exec, const Mesh& mesh);

}  // namespace meshlens::ML_BACKEND
