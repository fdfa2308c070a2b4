#include "mesh/distance/nearest.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

struct SignedDistance {
  Nearest nearest;
  float unit;

  static SignedDistance of(Exec& exec, const Mesh& mesh) {
    return {derive<Nearest>(exec, mesh),
            static_cast<float>(derive<Surface>(exec, mesh).frame.toWorldLength(1))};
  }

  /// Returns the nearest leaf, as a hint for the next query.
  ML_DEVICE Index replace(float& winding, Vec3f point, Index hint) const {
    const Bvh::Closest closest = nearest.to(point, hint);
    winding = std::sqrt(closest.squaredDistance) * (winding > 0.5f ? -unit : unit);
    return closest.leaf;
  }
};

}  // namespace

void toSignedDistance(Exec& exec, const Mesh& mesh, const Buffer<float>& values,
                      const Buffer<Vec3f>& points) {
  const SignedDistance distance = SignedDistance::of(exec, mesh);
  const Buffer<Index> order = coherentOrder(exec, points, derive<Surface>(exec, mesh).box);
  exec.forEach(points.size(),
               [=] ML_DEVICE(size_t i) { distance.replace(values[order[i]], points[order[i]], kNone); });
}

void toSignedDistance(Exec& exec, const Mesh& mesh, const Buffer<float>& values, const Lattice& lattice,
                      Chunk rows) {
  const SignedDistance distance = SignedDistance::of(exec, mesh);
  // A CPU thread gains by the hint from one cell to the next. A GPU gains more by a thread for each cell.
  constexpr int kThreads = kBackend == Backend::cuda ? Lattice::Packet::kCells : 1;
  exec.forEach(lattice.packetCount(rows) * kThreads, [=] ML_DEVICE(size_t index) {
    const Lattice::Packet packet = lattice.packet(rows, index / kThreads);
    Index hint = kNone;
    for (int cell = index % kThreads; cell < packet.cells; cell += kThreads) {
      const Vec3f point{packet.x, packet.y, lattice.z.at[packet.firstCell + cell]};
      hint = distance.replace(values[packet.offset + cell],
                              lattice.turned ? lattice.rotation.back(point) : point, hint);
    }
  });
}

}  // namespace meshlens::ML_BACKEND
