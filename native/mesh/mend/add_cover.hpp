// From a cover, which is in the Surface's frame, to the mesh.
#pragma once

#include "mesh/edit/revision.hpp"
#include "mesh/frame.hpp"
#include "mesh/mend/cover.hpp"

namespace meshlens {

/// The cover's points as the mesh will hold them.
std::vector<Vec3d> placesOf(const Job& job, const Mesh& mesh, Frame frame, const Rim& rim,
                            const Cover& cover);

/// It takes the part and material of a face on the rim, and blends the rim's values.
void addCover(const Job& job, const Mesh& mesh, Frame frame, const Rim& rim, const Cover& cover,
              Editor& editor);

}  // namespace meshlens
