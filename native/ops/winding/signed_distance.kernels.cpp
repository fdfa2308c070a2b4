#include "mesh/bvh.hpp"
#include "ops/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

struct SignedDistance {
  Bvh bvh;
  float unit, reach;

  /// Returns the nearest leaf, as a hint for the next query.
  ML_DEVICE Index replace(float& winding, Vec3f point, Index hint) const {
    const Bvh::Closest closest = bvh.closestTo(point, reach * reach, hint);
    winding = (closest.leaf == kNone ? reach : std::sqrt(closest.squaredDistance)) *
              (winding > 0.5f ? -unit : unit);
    return closest.leaf;
  }
};

}  // namespace

void toSignedDistance(Exec& exec, const Mesh& mesh, const Buffer<float>& values, const Buffer<Vec3f>& points,
                      float unit, float reach) {
  const SignedDistance distance{derive<Bvh>(exec, mesh), unit, reach};
  const Buffer<Index> order = coherentOrder(exec, points, derive<Surface>(exec, mesh).box);
  exec.forEach(points.size(),
               [=] ML_DEVICE(size_t i) { distance.replace(values[order[i]], points[order[i]], kNone); });
}

void toSignedDistance(Exec& exec, const Mesh& mesh, const Buffer<float>& values, const Lattice& lattice,
                      Chunk rows, float unit, float reach) {
  const SignedDistance distance{derive<Bvh>(exec, mesh), unit, reach};
  exec.forEach(lattice.packetCount(rows), [=] ML_DEVICE(size_t index) {
    const Lattice::Packet packet = lattice.packet(rows, index);
    Index hint = kNone;
    for (int cell = 0; cell < packet.cells; ++cell) {
      const Vec3f point{packet.x, packet.y, lattice.z.at[packet.firstCell + cell]};
      hint = distance.replace(values[packet.offset + cell],
                              lattice.turned ? lattice.rotation.back(point) : point, hint);
    }
  });
}

}  // namespace meshlens::ML_BACKEND
