// What a mesh asks for its triangles, so that extension/engine/simplify-together.ts can share out a budget.
#include "mesh/findings/joined.hpp"
#include "mesh/reduce/folding.hpp"
#include "mesh/reduce/reducer.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// For each class of cost, the triangles that collapses of that cost take, on the way down to the fewest.
struct Prices {
  Array<Index> removed;

  static Prices build(Exec& exec, const Mesh& mesh) {
    const Buffer<Index> removed = exec.zeroed<Index>(1 << kCostBits);
    Outset outset = Outset::of(exec, mesh);
    // A face that repeats a vertex goes for nothing.
    const Buffer<Triangle> triangles = derive<Surface>(exec, mesh).triangles;
    exec.forEach(triangles.size(), [=] ML_DEVICE(size_t t) {
      if (repeatsVertex(triangles[t])) fetchAdd(removed[0], Index{1});
    });
    Reducer reducer(exec, Method::quadric, mesh.triangleCount(), 0);
    while (!outset.draft.triangles.empty()) {
      const Draft draft = outset.draft;
      const Buffer<Collapse> collapses = reducer.choose(draft, outset.stars, 0);
      if (collapses.empty()) break;
      exec.forEach(collapses.size(), [=] ML_DEVICE(size_t i) {
        fetchAdd(removed[collapses[i].key >> kHashBits], collapses[i].removedFrom(draft));
      });
      outset.draft = applyCollapses(exec, draft, outset.stars, collapses);
      outset.stars = Stars::of(exec, outset.draft);
    }
    return {exec.download(removed)};
  }
};

/// A cost is an area times a squared distance, in the mesh's unit. It is given as its binary logarithm.
Value simplifyPrices(Exec& exec, const Value& params) {
  const Mesh& given = *params["mesh"].mesh();
  requireFaces(given, "simplify");
  const Mesh& mesh = derive<Joined>(exec, given).of(given);
  const Array<Index>& removed = derive<Prices>(exec, mesh).removed;
  const double ofFrame = 4 * std::log2(derive<Surface>(exec, mesh).frame.scale);
  Value::List prices;
  for (uint32_t level = 0; level < removed.size(); ++level) {
    if (removed[level] == 0) continue;
    const float cost = bitCast<float>((2 * level + 1) << (30 - kCostBits));
    prices.push_back(record({{"logCost", std::log2(double{cost}) - ofFrame}, {"triangles", removed[level]}}));
  }
  return record({{"prices", prices}});
}

const Operation pricesOperation("simplifyPrices", simplifyPrices);

}  // namespace
}  // namespace meshlens::ML_BACKEND
