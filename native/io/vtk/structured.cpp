#include "io/vtk/structured.hpp"

#include "io/assembly.hpp"

namespace meshlens::io {

uint64_t StructuredGrid::pointCount() const {
  // A few bytes can ask for any grid, and each point takes about 150 bytes until the skin is found.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  constexpr uint64_t kMostGridPoints = 2'000;
#else
  constexpr uint64_t kMostGridPoints = 20'000'000;
#endif
  if (static_cast<double>(sizes[0]) * sizes[1] * sizes[2] > kMostGridPoints) {
    refuse("has a grid of " + formatCount(sizes[0]) + " × " + formatCount(sizes[1]) + " × " +
           formatCount(sizes[2]) + " points, past the limit of " + formatCount(kMostGridPoints));
  }
  return sizes[0] * sizes[1] * sizes[2];
}

void StructuredGrid::addPoints(const Job& job, CellMesh& cells) const {
  const Array<Vec3d> points(pointCount());
  parallelBlocks(job, points.size(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t point = begin; point < end; ++point) {
      Vec3d local;
      for (size_t axis = 0, rest = point; axis < 3; rest /= sizes[axis++]) {
        const size_t step = rest % sizes[axis];
        local[axis] = coordinates[axis].bytes.empty() ? step * spacing[axis] : coordinates[axis][step];
      }
      points[point] =
          origin + Vec3d{dot(direction[0], local), dot(direction[1], local), dot(direction[2], local)};
    }
  });
  cells.points = pointsOf(job, {NumberType::float64, points.as<uint8_t>()});
}

void StructuredGrid::addCells(const Job& job, CellMesh& cells) const {
  if (cells.points.size() != pointCount())
    refuse("has " + counted(cells.points.size(), "point") + ", but its DIMENSIONS need " +
           formatCount(pointCount()));
  // A vertex, a line, a pixel and a voxel: all count their corners as the grid counts its points.
  constexpr uint8_t kTypes[] = {1, 3, 8, 11};
  std::vector<Index> corners{0};
  std::array<size_t, 3> counts, strides;
  for (size_t axis = 0, stride = 1; axis < 3; stride *= sizes[axis++]) {
    counts[axis] = sizes[axis] > 1 ? sizes[axis] - 1 : sizes[axis], strides[axis] = stride;
    for (size_t k = 0, known = corners.size(); sizes[axis] > 1 && k < known; ++k)
      corners.push_back(corners[k] + stride);
  }
  const size_t count = counts[0] * counts[1] * counts[2];
  cells.types = Array<uint8_t>(count, kTypes[std::countr_zero(corners.size())]);
  cells.starts = Array<Index>(count + 1, 0);
  cells.nodes = Array<Index>(count * corners.size());
  parallelBlocks(job, count, kLightBlock, [&](size_t begin, size_t end) {
    for (size_t cell = begin; cell < end; ++cell) {
      Index first = 0;
      for (size_t axis = 0, rest = cell; axis < 3; rest /= counts[axis++])
        first += rest % counts[axis] * strides[axis];
      for (size_t k = 0; k < corners.size(); ++k) cells.nodes[cell * corners.size() + k] = first + corners[k];
      cells.starts[cell + 1] = (cell + 1) * corners.size();
    }
  });
}

}  // namespace meshlens::io
