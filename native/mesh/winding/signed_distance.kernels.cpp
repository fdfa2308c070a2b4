#include "mesh/bulk.hpp"
#include "mesh/distance/for_each_nearest.hpp"
#include "mesh/winding/packets.hpp"
#include "mesh/winding/winding.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// `unit` is the frame's, in the file's.
ML_DEVICE float signedDistance(float winding, Bvh::Closest closest, float unit) {
  return std::sqrt(closest.squaredDistance) * (winding > 0.5f ? -unit : unit);
}

/// Numbers a chunk's cells so that a bundle lies across neighbouring packets, and its run goes along them.
struct Cells {
  static_assert(Packet::kCells == kBundlesInRun);
  Packets packets;

  ML_DEVICE Packet packetOf(size_t i) const {
    return packets[i / (Nearest::kBundle * Packet::kCells) * Nearest::kBundle + i % Nearest::kBundle];
  }
  ML_DEVICE static int placeOf(size_t i) { return i / Nearest::kBundle % Packet::kCells; }

  ML_DEVICE Vec3f pointOf(size_t i) const {
    const Packet packet = packetOf(i);
    if (placeOf(i) >= packet.cells) return {NAN, 0, 0};
    const Lattice& lattice = packets.lattice;
    const Vec3f point{packet.x, packet.y, lattice.z.at[packet.firstCell + placeOf(i)]};
    return lattice.turned ? lattice.rotation.back(point) : point;
  }
};

}  // namespace

void toSignedDistance(Exec& exec, const Mesh& mesh, const Buffer<float>& values,
                      const Buffer<Vec3f>& points) {
  const Nearest& nearest = derive<Nearest>(exec, mesh);
  const float unit = derive<Surface>(exec, mesh).frame.toWorldLength(1);
  const Buffer<Index> order = coherentOrder(exec, points, localBulkOf(exec.job, mesh));
  forEachNearest(
      exec, nearest, points.size(), [=] ML_DEVICE(size_t i) { return points[order[i]]; },
      [=] ML_DEVICE(size_t i, Bvh::Closest closest) {
        values[order[i]] = signedDistance(values[order[i]], closest, unit);
      });
}

void toSignedDistance(Exec& exec, const Mesh& mesh, const Buffer<float>& values, const Lattice& lattice,
                      Chunk rows) {
  const float unit = derive<Surface>(exec, mesh).frame.toWorldLength(1);
  const Cells cells{{lattice, rows}};
  forEachNearest(
      exec, derive<Nearest>(exec, mesh), cells.packets.size() * Packet::kCells,
      [=] ML_DEVICE(size_t i) { return cells.pointOf(i); },
      [=] ML_DEVICE(size_t i, Bvh::Closest closest) {
        float& value = values[cells.packetOf(i).offset + Cells::placeOf(i)];
        value = signedDistance(value, closest, unit);
      });
}

}  // namespace meshlens::ML_BACKEND
