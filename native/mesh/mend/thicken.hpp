#pragma once

#include <span>

#include "mesh/edit/editor_of.hpp"

namespace meshlens::ML_BACKEND {

/// For each half-edge 3i + k of the listed triangles, the one that continues it most smoothly, or kNone. One
/// that folds right back does not.
std::vector<Index> continuations(const Job& job, const Editor& editor, std::span<const Index> triangles);

/// Adds a back to these of the mesh's triangles, and walls along their outline. They themselves stay in
/// place, as the front. `thickness` is in the file's units. It is less where the back would come out of
/// another face.
void thicken(Exec& exec, const Mesh& mesh, std::span<const Index> triangles, double thickness,
             Editor& editor);

}  // namespace meshlens::ML_BACKEND
