// Maps layers onto a display mesh. A layer of a huge mesh is itself huge, and so never leaves this process.
#include "exec/exec.hpp"
#include "ops/display/layout_of.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// The one that is shown, and the one that is about to replace it.
constexpr size_t kMostKeptLayers = 2;

/// Renumbers the tiled triangles as they are drawn. A stand-in's triangle takes the tiles of the one that it
/// was stretched from.
Value tilesOnto(const Job& job, Value tiles, const DisplayLayout& layout) {
  const Array<Index> tiled = tiles["triangles"].array<Index>(), drawn(tiled.size(), kNone);
  parallelBlocks(job, layout.sourceTriangles.size(), 1 << 15, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Index* found = std::ranges::lower_bound(tiled, layout.sourceTriangles[i]);
      if (found != tiled.end() && *found == layout.sourceTriangles[i]) drawn[found - tiled.begin()] = i;
    }
  });
  tiles.set("triangles", drawn);
  return tiles;
}

Value packOnto(Exec& exec, const Mesh& mesh, Value layer, const Value& params) {
  const DisplayLayout layout = layoutOf(exec, mesh, params);
  if (layer.has("tiles")) layer.set("tiles", tilesOnto(exec.job, layer["tiles"], layout));
  Array<Index> order = layout.fileVertices;
  if (layer["domain"].text() == "face") {
    const Triangulation& cut = triangulationOf(exec.job, mesh);
    order = tabulateOnHost<Index>(exec.job, layout.triangles.size(),
                                  [&](size_t i) { return cut.face(layout.sourceTriangles[i]); });
  }
  return packLayer(exec.job, layer, &order, layout.standIn || params.has("focus"));
}

std::vector<Value>& keptLayersOf(const Mesh& mesh) {
  return mesh.derived.get<KeptLayers>(Backend::cpu, [] { return KeptLayers(); }).layers;
}

Value packed(Exec& exec, const Mesh& mesh, Value layer, const Value& params, const std::string& key) {
  const std::string domain = layer["domain"].text();
  if (domain != "vertex" && domain != "face") return packLayer(exec.job, layer, nullptr, false);
  if (layoutOf(exec, mesh, params).standIn) {
    layer.set("key", key);
    std::vector<Value>& kept = keptLayersOf(mesh);
    if (kept.size() == kMostKeptLayers) kept.erase(kept.begin());
    kept.push_back(layer);
  }
  return packOnto(exec, mesh, layer, params);
}

Value runAndPack(Exec& exec, const Value& params) {
  const std::string name = params["operation"].text();
  const Runner* runner = findOperation(name, kBackend);
  if (!runner) runner = findOperation(name, Backend::host);
  if (!runner) throw Error(ErrorKind::usage, "there is no operation named " + name);
  const Value result = (*runner)(exec.job, params);

  const MeshRef mesh = (result.has("mesh") ? result : params)["mesh"].mesh();
  Value changed = result;
  for (const auto& [field, value] : std::get<Value::Record>(result.content())) {
    const bool isLayer = std::holds_alternative<Value::Record>(value.content()) && value.has("meaning");
    if (isLayer) changed.set(field, packed(exec, *mesh, value, params, params["key"].text() + field));
  }
  return changed;
}

Value repackLayer(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  for (const Value& layer : keptLayersOf(mesh)) {
    if (layer["key"].text() == params["key"].text())
      return record({{"packed", packOnto(exec, mesh, layer, params)}});
  }
  return record({{"packed", nullptr}});
}

const Operation runAndPackOperation("runAndPack", runAndPack);
const Operation repackLayerOperation("repackLayer", repackLayer);

}  // namespace
}  // namespace meshlens::ML_BACKEND
