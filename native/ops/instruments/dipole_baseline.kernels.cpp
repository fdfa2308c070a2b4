// The benchmark's baseline: winding numbers from a tree of dipoles, at first order and with β = 2 (Barill et
// al. 2018), as other tools compute them. No feature uses it.
#include "mesh/bvh.hpp"
#include "mesh/layer.hpp"
#include "mesh/winding/lattice.hpp"

namespace meshlens::ML_BACKEND {
namespace {

constexpr float kBeta = 2;

ML_DEVICE float solidAngle(const Triangle3f& triangle, Vec3f query) {
  const Vec3f a = triangle.a - query, b = triangle.b - query, c = triangle.c - query;
  const float la = length(a), lb = length(b), lc = length(c);
  return 2 * std::atan2(dot(a, cross(b, c)), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
}

struct DipoleTree {
  struct alignas(16) Node {
    Vec3f centre;
    float farSquared;
    Vec3f dipole;
    Index children[2];
  };
  Bvh bvh;
  Buffer<Node> nodes;

  /// A node's leaves are a range, so its sums are differences of running sums, kept in fixed point.
  static DipoleTree build(Exec& exec, const Mesh& mesh) {
    const Bvh& bvh = derive<Bvh>(exec, mesh);
    constexpr int kSums = 7;
    constexpr float kFixedOne = 0x1p52f;
    const size_t leaves = bvh.leaves.size();
    const Buffer<uint64_t> running = exec.offsets<uint64_t>(kSums * leaves, [=] ML_DEVICE(size_t i) {
      const Triangle3f triangle = bvh.leaves[i % leaves];
      const int which = i / leaves;
      const float value = which < 3   ? triangle.areaVector()[which] / 2
                          : which < 6 ? triangle.centroid()[which - 3] * triangle.area()
                                      : triangle.area();
      return static_cast<int64_t>(value * kFixedOne);
    });
    return {bvh, exec.tabulate<Node>(bvh.nodes.size(), [=] ML_DEVICE(size_t i) {
              const Bvh::Node node = bvh.nodes[i];
              const auto sum = [&](size_t which) {
                return static_cast<int64_t>(running[which * leaves + node.last + 1] -
                                            running[which * leaves + node.first]) /
                       kFixedOne;
              };
              const Box3f box = node.boxes[0].merged(node.boxes[1]);
              const Vec3f centre = sum(6) > 0 ? Vec3f{sum(3), sum(4), sum(5)} / sum(6) : box.centre();
              const float farSquared =
                  kBeta * kBeta * squaredLength(highest(box.high - centre, centre - box.low));
              return Node{centre, farSquared, {sum(0), sum(1), sum(2)}, {node.children[0], node.children[1]}};
            })};
  }

  ML_DEVICE float windingAt(Vec3f query) const {
    Index pending[Bvh::kDepth];
    pending[0] = bvh.root;
    float angle = 0;
    for (int depth = 1; depth > 0;) {
      const Index at = pending[--depth];
      if (at & Bvh::kLeaf) {
        angle += solidAngle(bvh.leaves[at & ~Bvh::kLeaf], query);
        continue;
      }
      const Node node = nodes[at];
      const Vec3f r = node.centre - query;
      const float squared = squaredLength(r);
      if (squared > node.farSquared)
        angle += dot(r, node.dipole) / (squared * std::sqrt(squared));
      else
        pending[depth++] = node.children[1], pending[depth++] = node.children[0];
    }
    return angle * float(1 / (4 * kPi));
  }
};

/// At `points`, or else on the grid of `size` cells an axis in `bounds`.
Value dipoleBaseline(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  requireFaces(mesh, "tell inside from outside");
  const DipoleTree& tree = derive<DipoleTree>(exec, mesh);
  const Frame frame = derive<Surface>(exec, mesh).frame;
  Buffer<float> values;
  if (params.has("points")) {
    const Buffer<Vec3f> points = exec.upload(params["points"].array<Vec3f>());
    values = exec.tabulate<float>(points.size(), [=] ML_DEVICE(size_t i) {
      return tree.windingAt(frame.toLocal(points[i].as<double>()));
    });
  } else {
    const uint64_t n = clamp<uint64_t>(params["size"].count(), 1, 512);
    const Lattice grid = Lattice::grid(
        exec, frame, {params["bounds"]["min"].vector(), params["bounds"]["max"].vector()}, {n, n, n});
    values = exec.tabulate<float>(n * n * n, [=] ML_DEVICE(size_t cell) {
      return tree.windingAt({grid.x.at[cell / n / n], grid.y.at[cell / n % n], grid.z.at[cell % n]});
    });
  }
  return record({{"layer", layer("winding", "winding", params.has("points") ? "points" : "grid",
                                 exec.download(values))}});
}

const Operation dipoleBaselineOperation("dipoleBaseline", dipoleBaseline);

}  // namespace
}  // namespace meshlens::ML_BACKEND
